"""Joins the results of a run, once, however many replicas there are."""
