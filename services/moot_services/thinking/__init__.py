"""Reasons step by step about what the branches were unsure of."""
