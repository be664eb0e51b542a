"""The user's sources on JetStream: their catalog, their text and the queue of changes to them."""
