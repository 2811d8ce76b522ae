"""Words go in, and a plan comes out. Nothing here moves, speaks or calls a model."""
