"""The language models: where they run, and what they cost."""
