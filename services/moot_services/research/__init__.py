"""The research branch."""
