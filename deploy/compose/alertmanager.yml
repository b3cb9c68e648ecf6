# The alerts appear on Alertmanager's page. To be notified, give the receiver an address, such as:
# webhook_configs: [{url: "http://HOST/PATH"}]
route:
  receiver: operator
  group_by: [alertname, vm]
  group_wait: 10s
receivers:
  - name: operator
