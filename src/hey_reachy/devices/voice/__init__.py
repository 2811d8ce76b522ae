"""Sound out: the voice, the volume and the speaker."""
