"""The web page, with its settings, its first run and its health checks."""
