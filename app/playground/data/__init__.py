"""From settings to rows: where they come from, the reader's edits, and the plane on show."""
