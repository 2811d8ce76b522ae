"""Sound in: the microphone, mute, the wake phrase and the request's words."""
