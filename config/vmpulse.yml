# The exporter's settings, at their defaults. The file is optional, and so is every key:
#
#   vmpulse --config.file vmpulse.yml
#
# A flag wins over the key of the same name. SIGHUP reads the file again.
# Patterns are RE2 regular expressions that must match the whole name: jvm_.*, not jvm_*.

web:
  # HOST:PORT, "[IPV6]:PORT", or ":PORT" for every interface. A change needs a restart.
  # The default is $VMPULSE_LISTEN_ADDRESS, else 127.0.0.1:10137.
  # listen_address: [127.0.0.1:10137]

  # TLS, client certificates and passwords, in the format of Prometheus' exporters. That file is
  # read again whenever it changes, but naming another one needs a restart.
  # config_file: web.yml

log:
  level: info   # debug, info, warn or error
  format: text  # text or json

# A list here replaces the default, and [] searches nowhere. A relative path starts at this file.
path:
  # Folders that hold segments, or vmpulse-UID folders of them.
  # The default is the exporter's own VMPULSE_DIR, else /dev/shm.
  # segments: [/dev/shm]

  # Folders that hold the JVMs' hsperfdata_USER folders.
  # perfdata: [/tmp]

  # Whether to look inside containers too, through /proc. The default is true for root.
  # containers: true

vms:
  # How long a dead VM's last values are served.
  grace_period: 5m

  # The most series that one VM may export. Its newest ones past the limit are left out. The series
  # of its MBeans get what the others leave, and their largest families are cut.
  series_limit: 200000

  # The first rule that matches gives the VM's name. $1 stands for the first group.
  rename:
    # - match: 'org\.apache\.catalina\.startup\.Bootstrap'
    #   name: tomcat
    # - match: '(.+)-[0-9.]+'
    #   name: $1

  # Which VMs to serve, by their names after renaming. An empty include means all.
  include: []
  exclude:
    # - 'sun\.tools\..*'

families:
  # Which families to serve. An empty include means all. The vmpulse_vm_* and
  # vmpulse_exporter_* families need not be included, but can be excluded.
  include: []
  exclude: []

  # false leaves out every jvm_* family, for JVMs that another exporter already covers.
  jvm_names: true

# Labels for every series. A family that has a label of the same name keeps its own.
labels:
  # cluster: eu-1

compatibility:
  # true suits dashboards and alerts that were made for jmx_exporter. Each VM then also has
  # process_cpu_seconds_total and the other bare process_* families. A dead VM loses its jvm_* and
  # process_* gauges at once, and all its MBeans' series that are not counters.
  jmx_exporter: false
