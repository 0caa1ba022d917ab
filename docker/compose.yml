# ZOUAVE_TOKEN=change-me docker compose -f docker/compose.yml [--profile gpu|kafka|prometheus] up
name: zouave

x-build: &build
  context: ..
  dockerfile: docker/Dockerfile

x-build-args: &build-args
  ZOUAVE_GAZETTEER_FILE: ${ZOUAVE_GAZETTEER_FILE:-}
  ZOUAVE_OFFLINE: ${ZOUAVE_OFFLINE:-0}

x-environment: &environment
  ZOUAVE_TOKEN: ${ZOUAVE_TOKEN:?set it to the token that callers must give}

x-service: &service
  build:
    <<: *build
    args: *build-args
  environment: *environment
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 90s

services:
  zouave:
    <<: *service
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:50052:50052"]

  zouave-gpu:
    <<: *service
    profiles: [gpu]
    build:
      <<: *build
      args:
        <<: *build-args
        ZOUAVE_TOOLCHAIN: cuda
    environment:
      <<: *environment
      ZOUAVE_DEVICE: cuda
    ports: ["127.0.0.1:50061:50051", "127.0.0.1:50062:50052"]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  zouave-worker:
    <<: *service
    profiles: [kafka]
    environment:
      <<: *environment
      ZOUAVE_KAFKA_BROKERS: kafka:19092
    depends_on: [kafka]
    deploy:
      replicas: 2

  kafka:
    profiles: [kafka]
    image: apache/kafka:4.4.0
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_NUM_PARTITIONS: 8
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped

  prometheus:
    profiles: [prometheus]
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro"]
    secrets: [zouave-token]
    restart: unless-stopped

  grafana:
    profiles: [prometheus]
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${ZOUAVE_TOKEN}
    volumes:
      - ./monitoring/grafana-datasource.yml:/etc/grafana/provisioning/datasources/zouave.yml:ro
      - ./monitoring/grafana-provider.yml:/etc/grafana/provisioning/dashboards/zouave.yml:ro
      - ./monitoring/dashboard.json:/var/lib/grafana/dashboards/zouave.json:ro
    restart: unless-stopped

secrets:
  zouave-token:
    environment: ZOUAVE_TOKEN

volumes:
  kafka:
