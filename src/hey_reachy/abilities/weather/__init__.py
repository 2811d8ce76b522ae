"""The weather, from Home Assistant or Open-Meteo."""
