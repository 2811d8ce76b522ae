"""Messages that are kept for someone, and announcements to the whole home."""
