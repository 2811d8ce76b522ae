"""The owner's tool files, and which skills each profile may use."""
