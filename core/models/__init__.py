"""Thin estimators over the solvers, one a file."""
