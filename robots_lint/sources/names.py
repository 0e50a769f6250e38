"""File names: robots.txt, its variants and templates, and slips for it."""

ROBOTS_TXT = "robots.txt"

_SLIPS = """robots.txt robot.txt robots.txt.txt robot.txt.txt robots.text robots.tx robots robotstxt
    robots.txt.rtf robots.rtf robots..txt robots,txt robots_txt robots.txt. .robots.txt
    robtos.txt robost.txt robos.txt robts.txt roboots.txt robotos.txt robbots.txt""".split()
_TEMPLATES = "liquid njk nunjucks j2 jinja jinja2 erb twig tmpl tpl gotmpl template ejs hbs mustache".split()
_PROGRAMS = """astro bash c cc cjs coffee cpp cs cshtml cts dart ex exs go h hs java js json json5 jsonc jsx kt lua
    mdx mjs mts pl ps1 py pyc rb rs scala sh svelte swift tf toml ts tsx vue yaml yml""".split()
# These only talk about robots.txt. PHP is read as a template where it is named.
_NOT_ROBOTS = [*_PROGRAMS, *"diff md patch php rst snap swp".split()]


def is_misnamed(name: str) -> bool:
    return name != ROBOTS_TXT and name.strip().lower() in _SLIPS


def may_be_robots(name: str) -> bool:
    """Whether a file of this name is a robots.txt, provided that it has a User-agent line."""
    lower = name.lower()
    if "rob" not in lower:
        return False
    parts = words(lower)
    if lower.strip() in _SLIPS:
        return True
    if "robots" not in parts or parts[-1] in _NOT_ROBOTS:
        return False
    return "txt" in parts[parts.index("robots") :] or parts[-1] in _TEMPLATES


def is_program(name: str) -> bool:
    """Whether the name is that of program source, or of data for a program."""
    return "." in name and name.rpartition(".")[2].lower() in _PROGRAMS


def says_not_live(name: str) -> bool:
    """Whether the name marks the file as one for a site that should stay out of search."""
    parts = words(name.lower())
    closed = ("staging", "stage", "stg", "dev", "development", "test", "testing", "preview")
    return any(word in parts for word in closed)


def is_backup(name: str) -> bool:
    """Whether the name marks a copy that no build would serve."""
    marks = ("bak", "backup", "old", "orig", "copy", "disabled", "off")
    return name.endswith("~") or any(word in marks for word in words(name.lower()))


def words(name: str) -> list[str]:
    return "".join(char if char.isalpha() else " " for char in name).split()
