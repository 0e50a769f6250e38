"""A built site: its files, the URLs that they are served at, and what its pages say."""
