# A JVM with a leak, and all that it takes to be told so. See docs/containers.md.
#
#   docker compose -f deploy/compose/compose.yaml up --build
name: vmpulse

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges"]

x-vmpulse: &vmpulse
  <<: *confined
  build: ../..

services:
  install-agent:
    <<: *vmpulse
    command: [install-agent, /vmpulse]
    network_mode: none
    healthcheck: {disable: true}
    volumes: ["agent:/vmpulse"]

  demo:
    <<: *confined
    build: {context: ../.., dockerfile: deploy/compose/Dockerfile.demo}
    depends_on:
      install-agent: {condition: service_completed_successfully}
    environment:
      JAVA_TOOL_OPTIONS: -agentpath:/vmpulse/libvmpulse_jvm.so
      VMPULSE_DIR: /segments
      VMPULSE_NAME: demo
    volumes: ["agent:/vmpulse:ro", "segments:/segments", "demo-tmp:/tmp"]

  vmpulse:
    <<: *vmpulse
    command: [--path.segments=/segments, --path.perfdata=/demo-tmp]
    ports: ["127.0.0.1:10137:10137"]
    volumes: ["segments:/segments:ro", "demo-tmp:/demo-tmp:ro"]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro

  alertmanager:
    image: prom/alertmanager:v0.28.1
    command:
      - --config.file=/etc/alertmanager/alertmanager.yml
      - --storage.path=/alertmanager
      - --cluster.listen-address=
    ports: ["127.0.0.1:9093:9093"]
    volumes: ["./alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro"]

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/fleet.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/etc/grafana/dashboards:ro

volumes:
  agent:
  # Any user may write here, and what it writes gets the exporter's group.
  segments:
    driver_opts: {type: tmpfs, device: tmpfs, o: "mode=3777,gid=65532"}
  # For the JVM's own counters, which only its user can read. The demo runs as the exporter's.
  demo-tmp:
    driver_opts: {type: tmpfs, device: tmpfs, o: "mode=1777"}
