"""From fits to what the reader sees. Start with renderer.py."""
