"""What the robot says unasked: greetings."""
