"""Changes of features, made before a model sees them."""
