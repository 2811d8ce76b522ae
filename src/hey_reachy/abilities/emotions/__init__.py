"""Emotion moves, and which one suits some words."""
