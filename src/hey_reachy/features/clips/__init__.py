"""Films wakes and arrivals."""
