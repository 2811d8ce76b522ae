"""Sums, which a model would guess at."""
