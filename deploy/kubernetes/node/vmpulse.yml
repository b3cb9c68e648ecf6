# The exporter's settings: see docs/operators/configuration.md. Do not change the paths or the
# listen address.
