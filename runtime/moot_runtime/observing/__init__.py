"""What an operator sees: traces, metrics and log lines, with no secret in any."""
