"""A run on the live response."""
