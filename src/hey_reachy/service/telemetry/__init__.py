"""Counts, metrics and traces. None of them leaves the machine unless the owner asks."""
