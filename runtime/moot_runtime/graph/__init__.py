"""The knowledge graph: facts, the files that they come in, and the stores that hold them."""
