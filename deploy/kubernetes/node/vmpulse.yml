# The exporter's settings: see docs/operators/configuration.md. Leave the paths and the address as they are.
