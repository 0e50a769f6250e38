"""What takes /robots.txt outside a framework: web servers, hosts, routes in code, and build scripts."""
