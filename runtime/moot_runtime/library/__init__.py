"""Search over the user's documents, by meaning and by keywords."""
