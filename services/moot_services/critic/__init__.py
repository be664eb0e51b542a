"""Checks the draft against the results, and may send it back once."""
