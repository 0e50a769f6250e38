"""Reading JavaScript and TypeScript that make a robots.txt. Nothing of the user's is run."""
