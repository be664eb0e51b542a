"""Exact mathematics: a grammar reads the question, and SymPy computes in worker processes."""
