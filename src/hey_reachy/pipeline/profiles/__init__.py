"""Personalities, and the tools that each may use."""
