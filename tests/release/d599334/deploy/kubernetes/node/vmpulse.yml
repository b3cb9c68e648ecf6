# The exporter's settings: see docs/configuration.md. Leave the paths and the address as they are.
