"""Every skill that is installed, ours and the owner's, and the gate before each call."""
