"""A system that the team runs itself: its exported answers, its function, or its service behind a URL."""
