"""URL lists: sitemaps, feeds, tables, exports and logs."""
