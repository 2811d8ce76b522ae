"""`doctor` on the page."""
