"""The robot itself: its daemon, its motors and its sound card."""
