"""Snapshots of the files, and safe writing: the only part that touches the disk or runs git."""
