"""Routines: a phrase of the owner's that runs a stored plan."""
