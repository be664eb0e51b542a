"""The same pipeline on LangGraph, in one process: what `make bench` holds Moot against."""
