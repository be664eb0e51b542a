"""The `moot` command: the one place that composes the gateway and the services."""
