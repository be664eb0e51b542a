"""Runs only in worker processes. SymPy is given objects built from a tree, and never text to parse."""
