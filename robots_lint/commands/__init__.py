"""A module a command, loaded only when it runs. Each has `main(argv) -> int`."""

COMMANDS = {
    "check": "lint robots.txt and check the expectations (the default)",
    "accept": "let a risky change through, by recording it in robots-lint.lock",
    "show": "print the robots.txt that each site serves",
    "test": "can this crawler fetch this URL, and which line decides?",
    "diff": "show what a change does to crawlers",
    "logs": "read access logs: who crawls, who is fake, who is refused",
    "crawlers": "list the known crawlers, and what a file lets each do",
    "rules": "list the lint rules, or explain one",
    "init": "write a starter config, and print the set-up for the hook and CI",
    "generate": "write a robots.txt from options or from expectations",
}
