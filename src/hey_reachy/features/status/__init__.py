"""Tells how the robot is."""
