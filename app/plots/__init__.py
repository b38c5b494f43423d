"""Arrays in, pictures out. Nothing here knows a model."""
