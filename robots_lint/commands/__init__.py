"""A module a command, loaded only when it runs. Each has `main(argv) -> int`."""

COMMANDS = {
    "check": "lint files and check expectations (the default)",
    "accept": "record that a change is meant, so that the guard lets it through",
    "show": "print the robots.txt that a template or a program makes",
    "test": "may this crawler fetch this URL, and which line decides?",
    "diff": "show what a change does to crawlers",
    "logs": "read access logs: who crawls, who is fake, who is refused",
    "crawlers": "list the known crawlers, and what a file lets each do",
    "rules": "list the lint rules, or explain one",
    "init": "set a project up",
    "generate": "write a robots.txt from options or from expectations",
}
