"""Configs, discovery, git, and reading and writing files: the only part that touches the disk."""
