apiVersion: 1
datasources:
  - name: Prometheus
    uid: prometheus  # the alert rules refer to this
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    jsonData:
      timeInterval: 15s  # Prometheus' scrape interval
