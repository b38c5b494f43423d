"""Reading a fitted linear model: its equation, and how sure it is of each coefficient."""
