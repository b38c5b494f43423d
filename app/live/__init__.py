"""`explore` and `interact`: anyone's code as an ordinary widget."""
