"""Reads the files that users add, and keeps the library and the graph in step with the catalog."""
