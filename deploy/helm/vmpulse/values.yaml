# The objects' name, if not the release's.
fullnameOverride: ""
# Labels for every object, such as those by which your Prometheus selects its monitors and rules.
labels: {}

image:
  # Where you have pushed the image. The DaemonSet needs this.
  repository: ""
  # The default is the chart's appVersion.
  tag: ""
  digest: ""
  pullPolicy: ""
  pullSecrets: []

# One exporter on each node. Switch it off if all your JVMs have a sidecar.
daemonSet:
  enabled: true
  # The exporter's configuration. Do not change the paths or the listen address.
  settings: {}
  resources:
    requests: {cpu: 10m, memory: 32Mi}
    limits: {memory: 256Mi}
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: [{operator: Exists, effect: NoSchedule}]
  priorityClassName: ""
  podLabels: {}
  podAnnotations: {}

# Has the Prometheus Operator scrape the DaemonSet, and the sidecars of every namespace.
podMonitor:
  enabled: true
  # The default is that of your Prometheus. The rules and the dashboards need a minute or less.
  interval: ""

# ConfigMaps for the sidecar of Grafana's chart, which finds them by their label.
dashboards:
  enabled: true
  labels: {grafana_dashboard: "1"}
  annotations: {}

rules:
  enabled: true
  # The address of your copy of docs/alerts.md. Without it, the alerts have no runbook_url.
  runbookUrl: ""
  # Labels for every alert, such as the team to which it is routed.
  labels: {}

# An alert fires when its value has been over `above` for the time `for`. Each also takes `labels`,
# and `enabled: false`.
# scripts/generate writes the rest of this file.
alerts:
  VmpulseVmCrashed:
    above: 0 # 1 after a crash
    for: 0m
    severity: critical
  VmpulseVmDown:
    above: 0 # VMs that have ended without a successor
    for: 5m
    severity: critical
  VmpulseVmHung:
    above: 6 # Missed polls
    for: 1m
    severity: critical
  VmpulseVmRestarting:
    above: 2 # Restarts in half an hour
    for: 0m
    severity: warning
  VmpulseDeadlock:
    above: 0 # Deadlocked threads
    for: 3m
    severity: critical
  VmpulseThreadsBlocked:
    above: 0 # Blocked threads. Fewer than 5 count as 0 while their number keeps falling.
    for: 1m
    severity: warning
  VmpulsePoolExhausted:
    above: 2 # Waiting threads, beyond three times the usual number
    for: 1m
    severity: warning
  VmpulseCarriersPinned:
    above: 0.75 # Pinned carrier threads, while 5 or more virtual threads are queued
    for: 1m
    severity: warning
  VmpulseContentionSurge:
    above: 2 # Blocked threads, beyond three times the usual number
    for: 5m
    severity: warning
  VmpulseJniHandleLeak:
    above: 0.01 # Handles leaked in a second
    for: 10m
    severity: warning
  VmpulseRevocationStorm:
    above: 1 # Revocations a second, beyond three times the usual rate
    for: 5m
    severity: warning
  VmpulseExceptionSurge:
    above: 10 # Exceptions a second, beyond three times the usual rate
    for: 5m
    severity: warning
  VmpulseGcTimeHigh:
    above: 0.1 # The share of time in GC pauses
    for: 10m
    severity: warning
  VmpulseSafepointTimeHigh:
    above: 0.1 # The share of time in other safepoints
    for: 10m
    severity: warning
  VmpulseThreadSpinning:
    above: 0.5 # Cores that one method uses, beyond three times the usual number
    for: 10m
    severity: warning
  VmpulseContainerThrottled:
    above: 0.25 # Seconds held back in a second
    for: 10m
    severity: warning
  VmpulseOutOfMemory:
    above: 0 # Errors in ten minutes
    for: 0m
    severity: critical
  VmpulseHeapFilling:
    above: 0.9 # The share of the old generation, or of the heap, that stays in use
    for: 5m
    severity: critical
  VmpulseMetaspaceFilling:
    above: 0.9 # The share of the limit that stays in use
    for: 5m
    severity: critical
  VmpulseContainerMemoryHigh:
    above: 0.9 # The share of the limit that stays in use
    for: 3m
    severity: warning
  VmpulseFileDescriptorsHigh:
    above: 0.8 # The share of the limit that stays in use
    for: 3m
    severity: warning
  VmpulseHeapLeak:
    above: 0.4 # The share of the heap that the growing objects fill
    for: 5m
    severity: warning
  VmpulseDirectMemoryLeak:
    above: 134217728 # Bytes of direct memory, while they keep rising
    for: 5m
    severity: warning
  VmpulseThreadLeak:
    above: 500 # Threads, while they keep rising
    for: 5m
    severity: warning
  VmpulseClassLoaderLeak:
    above: 100 # Loaders of one class, while they keep rising
    for: 5m
    severity: warning
  VmpulseNativeMemoryLeak:
    above: 134217728 # Bytes of growth in an hour
    for: 5m
    severity: warning
  VmpulseOffHeapGrowth:
    above: 33554432 # Bytes of growth in an hour
    for: 15m
    severity: warning
  VmpulseExporterDown:
    above: 0 # 1 while it is down
    for: 5m
    severity: critical
  VmpulseSidecarWithoutVm:
    above: 0 # 1 while it has none
    for: 15m
    severity: warning
  VmpulseSeriesOverflow:
    above: 0.5 # The share of a family in its overflow series
    for: 30m
    severity: info
  VmpulseSeriesDropped:
    above: 0 # Series left out
    for: 15m
    severity: warning
  VmpulseVmUnreadable:
    above: 0 # Files and folders
    for: 15m
    severity: warning
  VmpulseReloadFailed:
    above: 0 # 1 after a failed reload
    for: 15m
    severity: warning
  VmpulseMbeanRulesFailing:
    above: 0 # 1 while they fail
    for: 15m
    severity: warning
  VmpulseMbeanBlocked:
    above: 0 # Blocked MBeans
    for: 15m
    severity: warning
  VmpulseMbeanSeriesDropped:
    above: 0 # Series left out
    for: 30m
    severity: warning
  VmpulseMbeansStale:
    above: 4 # Missed polls
    for: 5m
    severity: warning
