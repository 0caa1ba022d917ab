apiVersion: 1
providers:
  - name: zouave
    options:
      path: /var/lib/grafana/dashboards
