"""What the site itself says: URL lists and sitemaps."""
