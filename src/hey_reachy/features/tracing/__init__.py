"""Sends traces to an OpenTelemetry collector, if one is named."""
