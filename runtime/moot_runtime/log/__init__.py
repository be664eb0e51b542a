"""The run log: one JetStream stream that is the queue, the checkpoint and the history."""
