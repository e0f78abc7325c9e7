"""The study guide: its chapters are worked into a `Book`, which each format then prints."""
