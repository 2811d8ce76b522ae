"""The web page. It subscribes to events and submits requests, as any other part does."""
