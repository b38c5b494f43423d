"""Lessons, from Markdown to HTML. docs/lessons.md describes what an author can write."""
