"""Sight: the camera and the vision models."""
