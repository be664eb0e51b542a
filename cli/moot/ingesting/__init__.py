"""The client side of `moot ingest` and `moot sources`."""
