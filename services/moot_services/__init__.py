"""One folder for each node of the pipeline. None imports another."""
