"""Records readings from MQTT, and deletes old ones."""
