global:
  scrape_interval: 10s
scrape_configs:
  - job_name: zouave
    authorization:
      credentials_file: /run/secrets/zouave-token
    # A service's name resolves to each of its replicas.
    dns_sd_configs:
      - names: [zouave, zouave-gpu, zouave-worker]
        type: A
        port: 50052
