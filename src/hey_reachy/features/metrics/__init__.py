"""A Prometheus endpoint."""
