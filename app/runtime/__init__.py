"""The Python end of the two workers."""
