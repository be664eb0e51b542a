"""Whether two wordings ask the same thing, decided by code. In doubt they do not."""
