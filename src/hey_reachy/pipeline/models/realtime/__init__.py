"""The realtime speech server that Pollen's app uses, as one more back end."""
