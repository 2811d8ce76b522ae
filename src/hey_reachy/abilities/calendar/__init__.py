"""The calendar: a file of our own, Home Assistant's, CalDAV, and links to read."""
