# Clients, and the tools that check the deployment files. Java and Maven are the machine's own.
name: zouave-deployment
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - prometheus
  - docker-compose
  - kustomize=5
  - bubblewrap
  - pip
  - pip:
      - confluent-kafka==2.16.2
      - grpcio-tools==1.86.1
      - grpcio-health-checking==1.86.1
      - kubernetes-validate==1.37.0
      - pytest==9.2.0
      - pyyaml==6.0.5
