"""`robots-lint init`."""

import os
import re
from collections.abc import Iterator

from robots_lint.analysis.proofs import is_closed
from robots_lint.commands.parser import Parser
from robots_lint.commands.set_up import how_to_set_up
from robots_lint.errors import InputError
from robots_lint.expectations.claims import parse_sentence, written
from robots_lint.expectations.evaluate import PASSED, evaluate
from robots_lint.files.decoding import to_text
from robots_lint.files.disk import checkout
from robots_lint.files.paths import CONFIG_NAMES, LOCK_NAME, PYPROJECT, ROBOTS_TXT, STDIN, is_within, shown
from robots_lint.files.writing import CONFIG, LOCK, ROBOTS, OutputFile, write_files
from robots_lint.guard.lock import Lock, LockFromTheFuture, lock_in, locked, render_lock, toml_string
from robots_lint.guard.risks import admin_areas
from robots_lint.guard.sites import sites_among
from robots_lint.project.config import LIMIT, Config
from robots_lint.project.configs import Configs
from robots_lint.project.discovery import discover, empty_target
from robots_lint.project.project import Project, Request
from robots_lint.reporters import console
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.answer import what_answers
from robots_lint.sources.frameworks.detection import find_site
from robots_lint.sources.frameworks.layers import Effect, Stage
from robots_lint.sources.frameworks.serving import static_folder
from robots_lint.sources.names import is_for_staging, is_misnamed
from robots_lint.sources.reading import text_source
from robots_lint.sources.source import Source, rules_differ
from robots_lint.text import join

_OPEN_FILE = b"User-agent: *\nDisallow:\n"
_GUARD = """\
# Each change to what crawlers can fetch needs `robots-lint accept`. With true, only a risky one does.
guard = "strict"
"""
_MAY_MAKE_ONE = r"(?i)(?:^|/)robots(?:\.(?!md$|svg$|png$|jpe?g$)|_?(?:txt|controller|view))[^/]*(?:/[^/]+)?$"
_CANNOT_SEE = (
    "build the site and check the result with `robots-lint --site-dir DIR`, or the running site with --url"
)
_MOST_SENTENCES = 5
_MOST_EXCEPTIONS = 3


def main(argv: list[str]) -> int:
    parser = Parser(
        "init",
        f"Write a short robots-lint.toml and {LOCK_NAME}, and print the set-up for the hook and CI.",
        "If the site has no robots.txt, it also writes one that blocks nothing.",
    )
    parser.add_argument(
        "--force", action="store_true", help='rewrite robots-lint.lock, and add guard = "strict"'
    )
    force = parser.parse_args(argv).force
    snapshot = checkout()
    configs = Configs(snapshot)
    project = discover(snapshot, Request(folder=configs.root))
    project.require_readable()
    sites = sites_among(project, (target.source for target in project.targets.values()))
    here = [target for path, target in project.targets.items() if is_within(path, configs.cwd)]
    sources = [target.source for target in here if not target.is_sample]
    old_lock = _old_lock(project, force)
    for source in sources:
        console.say(*_where_it_comes_from(source, source.path in sites))

    outputs = []
    if not _has_a_source(project, sources) and (path := _path_for_a_first_file(project)):
        outputs.append(OutputFile(path, _OPEN_FILE, ROBOTS))
        noindex = empty_target(snapshot, project.request, path)[1].source.noindex
        sites[path] = text_source(_OPEN_FILE, shown(path), templates=False)._replace(
            path=path, noindex=noindex
        )
    if config := project.configs.in_folder(configs.cwd):
        outputs += _with_the_guard(project, config, force)
    else:
        # A config further down keeps its own files.
        above = project.configs.governing(STDIN)
        governed = [source for source in sources if project.targets[source.path].config is above]
        text = _new_config([source for source in governed if not source.serving.lost])
        outputs.append(OutputFile(os.path.join(configs.cwd, CONFIG_NAMES[0]), text.encode(), CONFIG))
    outputs += _new_lock(project, sites, old_lock)
    write_files(outputs)
    console.say(
        *(f"wrote {shown(output.path)}" for output in outputs),
        "",
        *how_to_set_up(snapshot, project.configs.root),
    )
    return 0


def _where_it_comes_from(source: Source, is_site: bool) -> Iterator[str]:
    name, serving, production = source.label, source.serving, source.candidates(PRODUCTION)
    if is_misnamed(source.name):
        yield f'warning: crawlers never ask for {name}; rename it to "robots.txt"'
    elif serving.lost and serving.advice:
        yield f"warning: crawlers never get {name}: {serving.lost}; {serving.advice}"
    if not is_site:
        return
    yield f"/robots.txt comes from {name}{' in staging' if is_for_staging(source) else ''}"
    if doubt := serving.doubt or next((variant.doubt for variant in production if variant.doubt), None):
        yield f"  what crawlers get is not known: {doubt.reason}; {doubt.advice_for(PRODUCTION)}"
    elif rules_differ(production):
        branch = next((variant for variant in production if not is_closed(variant.robots)), production[0])
        yield "  which branch production takes is not known, so robots-lint.lock records each of them."
        yield f"  If it is the one for {branch.when}, add this to the config:"
        yield from (
            f"    {line}"
            for line in ("[environments.production]", *(branch.settings or {}).get(PRODUCTION, ()))
        )
    elif is_closed(production[0].robots) and not is_for_staging(source):
        yield "  warning: it closes the site to search engines, and robots-lint.lock records that as intended"


def _has_a_source(project: Project, sources: list[Source]) -> bool:
    """That of another site below, such as its docs, is not this site's."""
    cwd = project.configs.cwd
    site = find_site(project.snapshot.public, os.path.join(cwd, ROBOTS_TXT), cwd)
    if site and site.has_pages_of_its_own:
        return any(source.serving.site in ("", cwd) for source in sources)
    return bool(sources)


def _path_for_a_first_file(project: Project) -> str | None:
    """None, with a word on why, where something else can answer, or where the served folder is not known."""
    snapshot, cwd = project.snapshot, project.configs.cwd
    site = find_site(snapshot.public, os.path.join(cwd, ROBOTS_TXT), cwd)
    paths = (path for path in snapshot.listing(cwd, bool) if path not in project.targets)
    files = [shown(path) for path in paths if not project.is_sample(path)]
    makers = [name for name in files if re.search(_MAY_MAKE_ONE, name) and snapshot.has(name)]
    doubts = []
    if site:
        folder = static_folder(site)
        makers += (package for package in site.packages if "robots" in package)
        doubts = [
            layer.reason
            for layer in what_answers(site).layers
            if layer.effect is Effect.MAY_INTERCEPT and layer.stage is Stage.CONFIG
        ]
    else:
        folder = next((name for name in ("public", "static") if snapshot.is_folder(name)), "")
    path = os.path.join(cwd, folder or "", ROBOTS_TXT)
    if snapshot.has(path):
        console.say(f"cannot see /robots.txt, as git ignores {shown(path)}; {_CANNOT_SEE}")
    elif makers:
        console.say(f"cannot see /robots.txt: {join(makers, last='or')} can make it; {_CANNOT_SEE}")
    elif doubts:
        console.say(f"cannot see /robots.txt: {doubts[0]}; {_CANNOT_SEE}")
    elif folder is None:
        console.say(
            "found no robots.txt, and cannot tell which folder is served; add one, and run `robots-lint accept`"
        )
    elif site is None and (apps := [name for name in files if "/" in name and _marks_a_site(project, name)]):
        folders = join(list(dict.fromkeys(map(os.path.dirname, apps))))
        console.say(
            f"found no robots.txt; run `robots-lint init` in the folder of each site, such as {folders}"
        )
    else:
        snapshot.confine(path, project.configs.root)
        console.say(f"nothing answers /robots.txt yet, so {shown(path)} is created, and blocks nothing")
        return path
    return None


def _marks_a_site(project: Project, name: str) -> bool:
    """Whether a file is near the top, and in a framework's site."""
    return name.count("/") <= 2 and bool(
        find_site(project.snapshot.public, os.path.abspath(name), project.configs.cwd)
    )


def _new_config(sites: list[Source]) -> str:
    sentences = list(_sentences(sites))[:_MOST_SENTENCES]
    if not sentences:
        return f'{_GUARD}\n# What must stay true, as in:\n# expect = ["/admin/* must be blocked for *"]\n'
    return (
        _GUARD + "\nexpect = [\n" + "".join(f"  {toml_string(sentence)},\n" for sentence in sentences) + "]\n"
    )


def _sentences(sites: list[Source]) -> Iterator[str]:
    """One for each back office that every site blocks today."""
    texts = [variant.robots for source in sites for variant in source.candidates(PRODUCTION)]
    taken: list[str] = []
    for url in sorted({url for robots in texts for url in admin_areas(robots)}):
        if url.startswith(tuple(taken)) or not re.fullmatch(r"/[\w./-]+", url):
            continue
        allowed = (rule for robots in texts for rule in robots.rules_for("Googlebot").rules if rule.allow)
        exceptions = list(
            dict.fromkeys(written(rule.glob) for rule in allowed if rule.pattern.startswith(url))
        )
        excepted = f" except {', '.join(exceptions)}" if exceptions else ""
        subject = f"{url}*" if url.endswith("/") else url
        candidates = (f"{subject} must be blocked for {agents}{excepted}" for agents in ("*", "@search"))
        holding = [sentence for sentence in candidates if _holds(sentence, sites)]
        if holding and len(exceptions) <= _MOST_EXCEPTIONS:
            taken.append(url)
            yield holding[0]


def _holds(sentence: str, sites: list[Source]) -> bool:
    try:
        expectation = parse_sentence(sentence, {})
    except InputError:
        return False
    outcomes = (
        outcome for source in sites for outcome in evaluate(source, [expectation], lambda urls, site: ())
    )
    return all(outcome.status == PASSED for outcome in outcomes)


def _with_the_guard(project: Project, config: Config, force: bool) -> list[OutputFile]:
    """All that a person wrote stays. With --force, the one missing key goes above it."""
    data = project.snapshot.read(config.path, LIMIT, "a config")
    if re.search(r"""(?im)^\W*guard["']?\s*=""", to_text(data, config.label)):
        console.say(f"kept {config.label}")
    elif not force or os.path.basename(config.path) == PYPROJECT or not data[:1].isascii() or b"\0" in data:
        console.say(
            f'kept {config.label}; to make every change need `robots-lint accept`, add guard = "strict" at its top'
        )
    else:
        # A schema comment counts only on the first line.
        schema = re.match(rb"(?:#:schema.*\n)?", data)
        assert schema
        guard = (_GUARD + "\n").replace("\n", "\r\n" if b"\r\n" in data else "\n").encode()
        return [
            OutputFile(config.path, schema[0] + guard + data[schema.end() :], CONFIG, True, replacing=data)
        ]
    return []


def _old_lock(project: Project, force: bool) -> Lock | None:
    """None where it is to be written anew. To run `init` again accepts no change, unless that is forced."""
    try:
        lock = lock_in(project.snapshot, project.configs.root)
    except InputError as error:
        if isinstance(error, LockFromTheFuture) or not force:
            raise
        return None
    return lock if lock and lock.sites and not force else None


def _new_lock(project: Project, sites: dict[str, Source], old: Lock | None) -> list[OutputFile]:
    if old:
        console.say(f"kept {LOCK_NAME}; `robots-lint accept` updates it")
        return []
    root = project.configs.root
    recorded = {
        shown(path, root): locked(site, project.environments_for(site.path), root)
        for path, site in sites.items()
    }
    return [OutputFile(os.path.join(root, LOCK_NAME), render_lock(Lock(recorded)), LOCK, force=True)]
