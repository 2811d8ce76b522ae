"""Takes back the last change, whichever ability made it."""
