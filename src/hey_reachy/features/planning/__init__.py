"""Builds the planner from every skill, and routes words to it."""
