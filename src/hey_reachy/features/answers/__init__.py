"""Quick answers that code works out, and that a model would guess at."""
