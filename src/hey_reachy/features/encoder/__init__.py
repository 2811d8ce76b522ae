"""The sentence encoder, which tells how alike two sentences are in meaning."""
