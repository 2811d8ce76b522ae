"""Counts wakes by day."""
