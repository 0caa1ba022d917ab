# Clients, a Java runtime for the Kafka broker, and the tools that check the deployment files.
name: zouave-deployment
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytest
  - python-confluent-kafka=2.14
  - pyyaml
  - openjdk=21
  - maven=3.9
  - prometheus
  - docker-compose
  - kustomize=5
  - bubblewrap
  - pip
  - pip:
      - grpcio-tools==1.78.0
      - grpcio-health-checking==1.78.0
      - kubernetes-validate==1.34.1
