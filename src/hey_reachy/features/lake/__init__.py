"""Sensor tables in an embedded DuckDB file."""
