"""Moot's HTTP API."""
