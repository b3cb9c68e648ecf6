apiVersion: v2
name: vmpulse
description: A Prometheus exporter on each node for what happens inside JVMs, with alerts and dashboards
type: application
version: 0.1.0
appVersion: 0.1.0
