"""MQTT: requests in, and the robot's state out."""
