"""Turns text into a Problem. The planner imports this, so nothing here may import SymPy."""
