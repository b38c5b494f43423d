"""Boundary Lab."""
