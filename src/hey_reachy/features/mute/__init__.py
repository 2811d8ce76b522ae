"""The switch that stops all listening."""
