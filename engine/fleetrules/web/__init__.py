"""The playground and the HTTP API. The server's process only routes; workers do the thinking."""
