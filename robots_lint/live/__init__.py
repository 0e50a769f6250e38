"""The live /robots.txt: reading a response, what crawlers make of it, and its rules."""
