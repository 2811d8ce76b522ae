"""Facts that the robot is asked to remember."""
