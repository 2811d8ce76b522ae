"""The one worker, and the wake that it runs for each request."""
