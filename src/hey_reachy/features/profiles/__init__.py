"""Personalities, in the formats of Pollen's conversation app."""
