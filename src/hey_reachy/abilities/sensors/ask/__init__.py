"""Answers a question on sensor data in code: its words, its series, its query and its reply."""
