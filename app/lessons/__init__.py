"""Lessons, from Markdown to HTML. docs/lessons.md describes what an author can write."""

from boundarylab.lessons.addresses import COURSE
from boundarylab.lessons.reading import Lesson, read_lesson

__all__ = ["COURSE", "Lesson", "read_lesson"]
