"""Music, radio, podcasts and sounds to sleep to."""
