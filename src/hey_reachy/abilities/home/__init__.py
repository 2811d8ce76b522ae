"""The home, through Home Assistant: what is in it, its state, and orders for it."""
