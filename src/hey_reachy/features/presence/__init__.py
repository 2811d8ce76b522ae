"""Greets people and cats, and has a profile say its greeting."""
