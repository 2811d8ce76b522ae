"""Shopping, to-do and named lists."""
