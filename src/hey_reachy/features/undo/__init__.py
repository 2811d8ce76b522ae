"""Takes back the last change to a timer, a list or a fact."""
