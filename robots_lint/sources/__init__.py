"""A file to its variants: the robots.txt texts that it can become."""
