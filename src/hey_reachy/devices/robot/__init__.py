"""The robot's daemon, its motors' limits and its sound card."""
