"""Access logs: from bytes to crawlers' requests, and from those to tallies of a fixed size."""
