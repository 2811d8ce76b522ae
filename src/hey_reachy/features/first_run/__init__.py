"""Set-up on the page, for an owner who has no terminal."""
