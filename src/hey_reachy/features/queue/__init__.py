"""A request, the one queue, and the closing event of each request."""
