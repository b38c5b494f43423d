"""The Python that the site ships, and our patches to other projects' part of it."""
