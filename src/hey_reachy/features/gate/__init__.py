"""The one gate that every tool call passes, and the owner's choices for it."""
