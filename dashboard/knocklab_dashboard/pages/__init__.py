"""One file a page. No page knows any game by name."""
