"""Language models: one narrow seam, with any back end behind it."""
