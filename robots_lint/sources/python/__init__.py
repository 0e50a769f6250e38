"""Python views and configs, read with the standard `ast`. Names are followed to their values, and nothing is run."""
