"""Changing settings on the page."""
