# Rules of the usual kind for a Kafka broker: a few special cases, and then one rule for each shape
# of a bean's name. The benchmark uses them too.
lowercaseOutputName: true
rules:
  - pattern: 'kafka.server<type=app-info, id=(\d+)><>version: (.+)'
    name: kafka_server_version_info
    value: 1
    labels: {broker: '$1', version: '$2'}
  - pattern: 'kafka.server<type=raft-metrics><>current-state: (\w+)'
    name: kafka_raft_state
    help: 1 for the state that this member of the quorum is in.
    value: 1
    labels: {state: '$1'}
  - pattern: 'kafka.server<type=(raft|raft-channel|broker-metadata)-metrics><>([\w-]+):'
    name: kafka_$1_$2
    type: GAUGE
  - pattern: 'kafka.server<type=socket-server-metrics, listener=(\w+), networkProcessor=(\d+)><>([\w-]+-total):'
    name: kafka_socket_$3
    type: COUNTER
    labels: {listener: '$1', processor: '$2'}
  - pattern: 'kafka.(\w+)<type=(\w+), name=(\w+)Percent><>(?:MeanRate|Value)'
    name: kafka_$1_$2_$3_ratio
    type: GAUGE

  # Meters
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+)PerSec, (.+)=(.+), (.+)=(.+)><>Count'
    name: kafka_$1_$2_$3_total
    type: COUNTER
    labels: {'$4': '$5', '$6': '$7'}
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+)PerSec, (.+)=(.+)><>Count'
    name: kafka_$1_$2_$3_total
    type: COUNTER
    labels: {'$4': '$5'}
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+)PerSec><>Count'
    name: kafka_$1_$2_$3_total
    type: COUNTER

  # Gauges
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+), topic=(.+), partition=(\d+)><>Value'
    name: kafka_$1_$2_$3
    type: GAUGE
    labels: {topic: '$4', partition: '$5'}
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+), (.+)=(.+), (.+)=(.+)><>Value'
    name: kafka_$1_$2_$3
    type: GAUGE
    labels: {'$4': '$5', '$6': '$7'}
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+), (.+)=(.+)><>Value'
    name: kafka_$1_$2_$3
    type: GAUGE
    labels: {'$4': '$5'}
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+)><>Value'
    name: kafka_$1_$2_$3
    type: GAUGE

  # Histograms and timers
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+), (.+)=(.+)><>Count'
    name: kafka_$1_$2_$3_count
    type: COUNTER
    labels: {'$4': '$5'}
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+), (.+)=(.+)><>(\d+)thPercentile'
    name: kafka_$1_$2_$3
    type: GAUGE
    labels: {'$4': '$5', quantile: '0.$6'}
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+)><>Count'
    name: kafka_$1_$2_$3_count
    type: COUNTER
  - pattern: 'kafka.(\w+)<type=(.+), name=(.+)><>(\d+)thPercentile'
    name: kafka_$1_$2_$3
    type: GAUGE
    labels: {quantile: '0.$4'}
