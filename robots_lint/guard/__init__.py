"""The guard: which changes to a site's robots.txt are risky, and the lock that records what was accepted."""
