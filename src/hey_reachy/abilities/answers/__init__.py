"""Quick answers and games, all worked out by code."""
