"""Movement: gestures, dances, breathing and sleep."""
