"""Keeps the assistant and its programs running, and lets other commands reach it."""
