"""Facts and lists, and taking the last change back."""
