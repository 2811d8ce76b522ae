"""The language models and the sentence encoder: where they run, and what they cost."""
