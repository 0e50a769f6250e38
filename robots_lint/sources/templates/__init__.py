"""Reading templates. Nothing of the user's is run."""
