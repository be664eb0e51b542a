"""Chooses the branches for a question, by code where it can and by the judge model where it must."""
