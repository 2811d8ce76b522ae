"""The dances of Pollen's library."""
