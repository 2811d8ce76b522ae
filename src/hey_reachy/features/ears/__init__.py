"""Sound in: the microphone, the wake phrase and the request's words."""
