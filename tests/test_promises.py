"""What a release offered keeps working, and what users stored with it still opens.

The projects in released/ are as users wrote them, or as `init` and `accept` did. interface.json and results.json
hold what c7c4129 gave for `interface()` and `results()`. Never edit them to make a test pass. For a new release,
add to them.
"""

import inspect
import json
import re
import shutil

import pytest
import yaml

import robots_lint
from tests.logs.samples import FAKE, line, site
from tests.support import CLOSED, CLOSED_ADMIN, ROOT

RELEASED = ROOT / "tests/released"
# The first three are from d0323a4, and the others from c7c4129.
PROJECTS = ("site", "monorepo", "pyproject", "added-keys", "initialised", "baseline")
COMMANDS = ("check", "test", "diff", "crawlers", "rules", "init", "generate", "show", "logs")
RUNS = [
    "--unsafe-fixes --format=json --expect=/_must_be_blocked_for_* new",
    "test old /admin --format=json",
    "test old / --format=json",
    "diff old new --format=json",
    "diff old old --format=json",
    "crawlers old --format=json",
    "show robots.txt.j2 --format=json",
    "diff old new --urls=clicks.csv --format=json",
    "logs access.log --robots=old --ranges=googlebot.json --format=json",
    "rules --format=json",
]


def keys(value, path=""):
    if isinstance(value, dict):
        return {
            found
            for key, inner in value.items()
            for found in (f"{path}.{key}", *keys(inner, f"{path}.{key}"))
        }
    return {found for inner in value for found in keys(inner, path)} if isinstance(value, list) else set()


def python_names():
    for name in robots_lint.__all__:
        thing = getattr(robots_lint, name)
        yield from (
            f"{name}[{index}] is {field}" for index, field in enumerate(getattr(thing, "_fields", ()))
        )
        methods = [(f"{name}.{key}", value) for key, value in vars(thing).items() if key[0] != "_"]
        for label, function in [(name, thing), *methods]:
            for index, parameter in enumerate(
                inspect.signature(function).parameters.values() if inspect.isfunction(function) else ()
            ):
                yield f"{label}({index}: {parameter.replace(annotation=parameter.empty)})"
        yield name


def interface(project, root):
    """Facts that each later version must have too."""
    action = yaml.safe_load((root / "action.yml").read_text())
    facts = {"python": set(python_names()), "action": {*action["inputs"], *action["outputs"]}}
    facts["hooks"] = {hook["id"] for hook in yaml.safe_load((root / ".pre-commit-hooks.yaml").read_text())}
    for command in COMMANDS:
        facts[command] = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", project.run(command, "--help").out))
    project.write("old", CLOSED_ADMIN)
    project.write(
        "new", "User-agent: *\nDisallow: b\nSitemap: https://a.com/s.xml\nAllow: /c\nDisallow: /c\n"
    )
    project.write("robots.txt.j2", "User-agent: *\nDisallow: {% if closed %}{{ path }}{% endif %}\n")
    project.write("clicks.csv", "URL,Clicks\n/admin,1\n")
    site(project, line("/admin") + line(address=FAKE), None)
    for run in RUNS:
        result = project.run(*(word.replace("_", " ") for word in run.split()))
        facts[run] = {f"exit {result.code}", *keys(result.json)}
    facts["rule names"] = {rule["name"] for rule in result.json["rules"]}
    return {name: sorted(found) for name, found in facts.items()}


def results(project, name):
    shutil.copytree(RELEASED / name, project.path / name)
    project.cd(name)
    result = project.run("--format=json")
    claims = sorted(
        " ".join(entry[key] for key in ("path", "url", "expected", "agent", "status"))
        for entry in result.json["expectations"]
    )
    return {"exit": result.code, "suppressed": result.json["suppressed"], "expectations": claims}


def recorded(name):
    return json.loads((RELEASED / name).read_text())


def test_the_released_interface(project):
    today = interface(project, ROOT)
    assert {name: set(facts) - set(today[name]) for name, facts in recorded("interface.json").items()} == {
        name: set() for name in today
    }


@pytest.mark.parametrize("name", PROJECTS)
def test_stored_configs_and_comments(project, name):
    today, released = results(project, name), recorded("results.json")[name]
    assert (today["exit"], today["suppressed"]) == (released["exit"], released["suppressed"])
    # A set such as @ai can gain members.
    assert set(released["expectations"]) <= set(today["expectations"])


def test_a_stored_baseline_still_keeps_the_site_open(project):
    shutil.copytree(RELEASED / "baseline", project.path, dirs_exist_ok=True)
    project.write("robots.txt", project.read("robots.txt") + "Disallow: /blog/\n")
    assert [rule for _, _, rule in project.findings()] == ["expectation-failed"]


def test_a_lock_of_version_1(repo):
    shutil.copytree(RELEASED / "locked", repo.path, dirs_exist_ok=True)
    assert (repo.run().code, "nothing to accept" in repo.run("accept").out) == (0, True)
    repo.lay({"docs/robots.txt": CLOSED_ADMIN, "web/app/robots.ts": None, "web/public/robots.txt": CLOSED})
    stopped = [path for path, _, rule in repo.findings() if rule == "risky-change"]
    assert sorted(stopped) == ["docs/robots.txt", "web/public/robots.txt"]
