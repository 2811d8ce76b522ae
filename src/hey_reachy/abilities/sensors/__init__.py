"""Tables of sensor readings."""
