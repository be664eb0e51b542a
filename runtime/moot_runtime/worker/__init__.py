"""The one loop that gives every node delivery, retries, deadlines, cancellation and spans."""
