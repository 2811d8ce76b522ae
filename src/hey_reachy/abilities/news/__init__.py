"""The headlines of the feeds that the owner has picked."""
