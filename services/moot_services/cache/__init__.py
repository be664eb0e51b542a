"""The cache: the first node of a run. It answers a question that an earlier run has answered."""
