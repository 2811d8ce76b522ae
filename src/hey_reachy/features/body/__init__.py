"""Motion: poses, moves, and the one thread that sends them to the robot."""
