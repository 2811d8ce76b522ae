"""Hugging Face's realtime back end: a server that hears, answers and speaks."""
