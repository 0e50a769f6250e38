"""Access logs: from bytes to crawlers' requests, and from those to counts that take a fixed amount of memory."""
