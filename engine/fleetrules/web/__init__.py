"""The playground and the HTTP API. The server's process routes requests to worker processes."""
