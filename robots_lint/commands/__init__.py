"""A module a command. Each has `main(argv) -> int`."""
