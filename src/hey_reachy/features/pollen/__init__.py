"""The way over from Pollen's conversation app."""
