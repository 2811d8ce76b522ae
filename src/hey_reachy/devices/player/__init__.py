"""Long sounds on the robot's speaker, such as music and radio."""
