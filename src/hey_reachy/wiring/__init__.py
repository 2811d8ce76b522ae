"""How the parts are built, started, closed and built again."""
