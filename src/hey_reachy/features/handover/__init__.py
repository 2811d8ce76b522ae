"""Lets `ask` and `doctor` reach this run from another process."""
