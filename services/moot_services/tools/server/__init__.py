"""Moot's own MCP server. A tool is a typed function; its docstring and signature are what clients see."""
