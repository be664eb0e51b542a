"""What Moot asks of the operating system: child processes, file locks and sockets."""
