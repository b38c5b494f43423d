"""Lessons, templates, styles and scripts, as package data."""
