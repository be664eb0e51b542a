"""Reads a question as a call of a built-in tool, with no model. Light to import: the planner runs it."""
