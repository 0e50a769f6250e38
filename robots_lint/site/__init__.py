"""What is known of a site's URLs, the readers that find that out, and the rules on it."""
