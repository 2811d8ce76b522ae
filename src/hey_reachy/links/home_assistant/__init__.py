"""The connection to Home Assistant, and what is in the home."""
