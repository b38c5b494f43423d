"""Arrays in, optimum and certificate out."""
