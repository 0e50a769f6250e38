"""Claims about what crawlers may fetch: how they are written, checked and turned into rules."""
