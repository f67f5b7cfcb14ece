"""Prints a port of the loopback interface that is free for a test's own server."""
import socket

with socket.socket() as listener:
    listener.bind(("127.0.0.1", 0))
    print(listener.getsockname()[1])
