apiVersion: 1
providers:
  - name: vmpulse
    type: file
    folder: vmpulse
    options:
      path: /etc/grafana/dashboards
