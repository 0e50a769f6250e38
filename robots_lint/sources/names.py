"""File names: robots.txt, its variants, the templates and programs that make it, and typos of it."""

import os
import re

from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.protocol.lines import bom_length
from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS
from robots_lint.sources.frameworks.framework import ProgramType
from robots_lint.sources.frameworks.registry import FRAMEWORKS
from robots_lint.sources.source import Source

_TYPOS = """robots.txt robot.txt robots.txt.txt robot.txt.txt robots.text robots.tx robots robotstxt
    robots.txt.rtf robots.rtf robots..txt robots,txt robots_txt robots.txt. .robots.txt
    robtos.txt robost.txt robos.txt robts.txt roboots.txt robotos.txt robbots.txt""".split()
_TEMPLATES = "liquid njk nunjucks j2 jinja jinja2 erb twig tmpl tpl gotmpl template ejs hbs mustache".split()
_PROGRAMS = """astro bash c cc cjs coffee cpp cs cshtml cts dart ex exs go h hs java js json json5 jsonc jsx kt lua
    mdx mjs mts pl ps1 py pyc rb rs scala sh svelte swift tf toml ts tsx vue yaml yml""".split()
# These only talk about robots.txt. PHP is read as a template where it is named.
_NOT_ROBOTS = [*_PROGRAMS, *"diff md patch php rst snap swp".split()]
_OUTPUT_FOLDERS = ("dist", ".vercel")  # besides the frameworks' own
_LIKELY_OUTPUT_FOLDERS = ("build", "output")  # they may hold the build's scripts and templates instead
_STAGING_WORDS = "staging preprod preproduction nonprod nonproduction uat".split()
_NOT_LIVE_WORDS = [
    *_STAGING_WORDS,
    *"stage stg dev develop development test testing preview qa sandbox local noindex disallow private".split(),
]
# These count only as the one word beside "robots", as they also name hosts, folders and block lists.
_NOT_LIVE_ALONE = (
    "closed deny denyall block blockall noindex nocrawl beta demo acceptance integration review".split()
)
_NOT_PRODUCTION = r"\b(?:non?|not|pre) ?(?:prod|production|live|public)\b"
_SAMPLE_FOLDERS = frozenset(
    """example examples examplesite sample samples fixture fixtures testdata test-data test_data
    test tests spec specs e2e mocks snapshots node_modules vendor third_party""".split()
)
_BACKUP_WORDS = ("bak", "backup", "old", "orig", "copy", "disabled", "off")


def is_misnamed(name: str) -> bool:
    return name != ROBOTS_TXT and name.strip().lower() in _TYPOS


def may_be_robots(name: str) -> bool:
    """Whether a file of this name is a robots.txt, provided that it has a User-agent line."""
    lower = name.lower()
    if "rob" not in lower:
        return False
    if lower.strip() in _TYPOS:
        return True
    parts = words(lower)
    if "robots" not in parts or parts[-1] in _NOT_ROBOTS:
        return False
    return "txt" in parts[parts.index("robots") :] or parts[-1] in _TEMPLATES


def is_robots_template(name: str) -> bool:
    """Whether the name alone says so, as a template may print all of its User-agent lines."""
    stem, _, extension = name.rpartition(".")
    if stem in ("robots.txt", "robots.text") and extension in _TEMPLATES:
        return True
    return any(name in framework.template_names for framework in FRAMEWORKS)


def is_web_page(name: str, start: bytes) -> bool:
    """Whether a template that is called just `robots` is a page or a part of one."""
    if "txt" in name:
        return False
    if re.search(rb"<[a-zA-Z][\w:.-]*[\s>]|@(?:extends|section|component)\b", start):
        return True
    # Words after a printed value, in a file with no directive and no comment.
    is_prose = re.search(rb"\}\} *[a-zA-Z]{2,} [a-zA-Z]", start) is not None
    return is_prose and not re.search(rb"(?i)(?:llow|sitemap) *:|#", start)


def may_be_source(path: str) -> bool:
    """Whether a file at this path may be a source. The path may be relative."""
    name = os.path.basename(path)
    return may_be_robots(name) or is_robots_template(name) or _program_at(path, named=False) is not None


def source_words() -> set[str]:
    """Every path that `may_be_source` has one of these, in some letter case: a quick test for a long listing."""
    return {"rob", *(program.word for program in program_types())}


def program_types() -> list[ProgramType]:
    by_kind = {program.kind: program for framework in FRAMEWORKS for program in framework.programs}
    return list(by_kind.values())


def _program_at(path: str, *, named: bool) -> ProgramType | None:
    if not path.endswith(SCRIPT_EXTENSIONS):
        return None
    stem = "/" + os.path.splitext(path)[0].replace(os.sep, "/")[-300:]
    programs = [program for program in program_types() if program.word in stem]
    for program in programs:
        if re.search(f"(?:{program.path})$", stem):
            return program
    for program in programs:
        if named and program.named_path and re.search(f"(?:{program.named_path})$", stem):
            return program
    return None


def program_kind(path: str, data: bytes, *, named: bool) -> ProgramType | None:
    """The kind of a program that makes robots.txt. One that the user has `named` may be in any folder."""
    program = _program_at(path, named=named)
    if program and program.confirm and not program.confirm(os.path.basename(path), data, named):
        return None
    return program


def is_in_built_folder(name: str) -> bool:
    """`name` is relative to the project, with `/`."""
    return any(_is_output(folder) or folder in _LIKELY_OUTPUT_FOLDERS for folder in name.split("/")[:-1])


def is_built_robots_txt(name: str) -> bool:
    """Whether a build surely wrote it, so that it is deployed as it is."""
    return name.rpartition("/")[2] == ROBOTS_TXT and is_in_output_folder(name)


def is_in_output_folder(name: str) -> bool:
    return any(_is_output(folder) for folder in name.split("/")[:-1])


def is_in_sample_folder(name: str) -> bool:
    return any(folder.strip("_") in _SAMPLE_FOLDERS for folder in name.lower().split("/")[:-1])


def is_in_template_folder(name: str) -> bool:
    return not {"templates", "jinja2", "views"}.isdisjoint(name.split("/"))


def _is_output(folder: str) -> bool:
    return folder in _OUTPUT_FOLDERS or any(folder in framework.output_folders for framework in FRAMEWORKS)


def may_have_tags(name: str, data: bytes) -> bool:
    """A quick test, which spares most files the template reader and its import."""
    return (
        data.startswith((b"---", b"+++"), bom_length(data))
        or b"{" in data
        or b"<" in data
        or name.endswith(".blade.php")
    )


def is_program(name: str) -> bool:
    """Whether the name is that of program source, or of data for a program."""
    return "." in name and name.rpartition(".")[2].lower() in _PROGRAMS


def says_not_live(name: str) -> bool:
    """Whether the name marks the file as one for a site that should stay out of search."""
    parts = words(name.lower())
    if any(word in _NOT_LIVE_WORDS for word in parts):
        return True
    if (
        "robots" in parts
        and "".join(word for word in parts if word not in ("robots", "txt")) in _NOT_LIVE_ALONE
    ):
        return True
    return name != ROBOTS_TXT and re.search(_NOT_PRODUCTION, " ".join(parts)) is not None


def is_in_staging_folder(path: str) -> bool:
    """As with `public-staging/`. Words such as dev and test name too many folders to count."""
    return any(word in _STAGING_WORDS for word in words(os.path.basename(os.path.dirname(path)).lower()))


def is_for_staging(source: Source) -> bool:
    """Whether only its name tells its environment, and that is not production."""
    return says_not_live(source.name) and not source.has_switch and not source.serving.is_copied


def is_backup(name: str) -> bool:
    """Whether the name marks a copy that no build would serve."""
    return name.endswith("~") or any(word in _BACKUP_WORDS for word in words(name.lower()))


def words(name: str) -> list[str]:
    return "".join(char if char.isalpha() else " " for char in name).split()
