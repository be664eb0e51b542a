"""Language models: one narrow seam, with LiteLLM behind it."""
