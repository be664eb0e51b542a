import atexit
import socket
import sys


def free_port(port=0):
    """It refuses connections until a server listens on it, and Linux gives it to nobody else meanwhile."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", port))
    port = holder.getsockname()[1]
    if sys.platform == "linux":
        atexit.register(holder.close)
    else:  # No server could bind beside it.
        holder.close()
    return port
