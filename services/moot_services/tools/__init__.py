"""The tools branch, an MCP client, and the MCP server that holds Moot's own tools."""
