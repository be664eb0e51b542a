"""Moot against the same pipeline on LangGraph, and against the bare model: `make bench`."""
