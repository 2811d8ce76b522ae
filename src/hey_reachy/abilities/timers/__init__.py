"""Timers, alarms, reminders and the stopwatch."""
