"""Requests and state, through a broker."""
