"""Looks after the programs that this run starts, such as the robot daemon and Ollama."""
