whitelistObjectNames: ['org.apache.ZooKeeperService:*']
rules:
  - pattern: '<name0=ReplicatedServer_id(\d+), name1=replica.\1><>State: (\w+)'
    name: zookeeper_role
    value: 1
    labels: {server: '$1', role: '$2'}
  - pattern: 'name3=Connections, name4=([^,]+), name5=(\w+)><>(Packets\w+)'
    name: zookeeper_connection_$3
    type: COUNTER
    labels: {client: '$1', session: '$2'}
  - pattern: 'name2=(\w+), name3=InMemoryDataTree><>(\w+)'
    name: zookeeper_tree_$2
    type: GAUGE
    cache: true
    labels: {role: '$1'}
  - pattern: 'name2=(\w+)><>(Min|Avg|Max)RequestLatency'
    name: zookeeper_latency_seconds
    help: How long requests have taken.
    valueFactor: 0.001
    labels: {role: '$1', statistic: '$2'}
  - pattern: 'name1=replica.(\d+)(?:, name2=(\w+))?><>(\w+)'
    name: zookeeper_$3
    labels: {replica: '$1', role: '$2'}
  - pattern: '.*'
