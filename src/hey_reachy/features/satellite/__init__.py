"""Lets Home Assistant use the robot as an Assist satellite, over the ESPHome API."""
