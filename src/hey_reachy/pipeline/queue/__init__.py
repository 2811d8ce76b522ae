"""The one queue, and the requests that wait in it."""
