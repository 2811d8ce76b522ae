"""The reader, and exact code for numbers, times and replies. No language model is used here."""
