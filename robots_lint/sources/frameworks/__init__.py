"""What each framework serves as /robots.txt. A framework is one `Framework` value, listed in registry.py."""
