"""The emotion moves, and the choice of one for a feeling."""
