"""Coming over from Pollen's conversation app."""
