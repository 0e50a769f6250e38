"""Which file each framework serves as /robots.txt, told from its own config."""
