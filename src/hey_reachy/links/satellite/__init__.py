"""The robot as one of Home Assistant's voice satellites."""
