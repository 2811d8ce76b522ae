"""Games that last many turns. Code leads them, as a small model cannot keep a score."""
