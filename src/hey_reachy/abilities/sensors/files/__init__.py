"""Imports and exports files of readings."""
