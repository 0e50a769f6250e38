"""How long people wait, in CPU time of whole processes.

    python benchmarks/waits.py

Needs a POSIX system and git, whose time is counted. The inputs are made here.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

APPLICATIONS = 200
CONDITIONS = 30
ROUTES = 2000
ROUNDS = 9
LINT = [sys.executable, "-m", "robots_lint"]
# `guard = false` would still load the guard's code, so the yardstick leaves it out altogether.
HOOK = "import robots_lint.check.run as run, robots_lint.cli as cli; {}; cli.run()"
WITH_GUARD, WITHOUT_GUARD = (
    [sys.executable, "-c", HOOK.format(step), "--pre-commit"]
    for step in ("pass", "run._needs_the_guard = lambda plan: False")
)
UNSET = ("GIT_", "PRE_COMMIT", "PYTHONDONTWRITEBYTECODE")  # an installed copy has its bytecode

ROBOTS_TS = """import type { MetadataRoute } from "next";
import { PRIVATE } from "@/lib/paths";

export default function robots(): MetadataRoute.Robots {
  if (process.env.VERCEL_ENV !== "production") {
    return { rules: { userAgent: "*", disallow: "/" } };
  }
  return { rules: { userAgent: "*", disallow: PRIVATE }, sitemap: "https://NAME.example.com/sitemap.xml" };
}
"""
APPLICATION = {
    "package.json": json.dumps({"name": "NAME", "dependencies": {"next": "15"}}, indent=2),
    "tsconfig.json": json.dumps(
        {"compilerOptions": {"paths": {"@/*": ["./*"]}}, "include": ["NAME"]}, indent=2
    ),
    "next.config.mjs": "// NAME\nexport default { reactStrictMode: true };\n",
    "robots-lint.toml": 'expect = ["/admin must be blocked for *", "/NAME must be allowed for Googlebot"]\n',
    "app/robots.ts": ROBOTS_TS,
    "app/page.tsx": 'import { title } from "../../../shared/text";\nexport default () => title("NAME");\n',
    "lib/paths.ts": 'export const PRIVATE = ["/admin", "/api/NAME/"];\n',
}
PAGE = 'export const metadata = { title: "NAME" };\nexport default () => <h1>NAME</h1>;\n'
SITE = {
    "app/layout.tsx": 'export const metadata = { metadataBase: new URL("https://NAME.example.com") };\n'
    "export default ({ children }) => <html><body>{children}</body></html>;\n",
    "app/page.tsx": PAGE,
    "app/sitemap.ts": 'export default () => [{ url: "https://NAME.example.com/" }];\n',
}
# Each commit, with the most that it should cost.
COMMITS = {
    "a README": ("README.md", 5),
    "a page of one application": ("apps/app7/app/page.tsx", 5),
    "a shared module that no robots.ts imports": ("shared/text.ts", 5),
    "the robots.ts of one application": ("apps/app7/app/robots.ts", None),
}


class Wait(NamedTuple):
    name: str
    ratio: float
    limit: float | None
    yardstick: str = "a check of one plain file"

    def __str__(self) -> str:
        goal = f" (goal: at most {self.limit})" if self.limit else ""
        return f"{self.name}: {self.ratio:.2f} times {self.yardstick}{goal}"


def run(command: list[str], folder: Path) -> float:
    """The CPU time of a command that must succeed, with that of its children."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(UNSET)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def lay(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def make_monorepo(folder: Path, applications: Iterable[int]) -> Path:
    lay(folder, {"README.md": "# Sites\n", "shared/text.ts": "export const title = (text) => text;\n"})
    for number in applications:
        name = f"app{number}"
        lay(folder / "apps" / name, {path: text.replace("NAME", name) for path, text in APPLICATION.items()})
    return commit(folder)


def make_large_application(folder: Path) -> Path:
    pages = {f"app/section{number % 40}/page{number}/page.tsx": PAGE for number in range(ROUTES)}
    return commit(
        lay(
            folder, {path: text.replace("NAME", "app") for path, text in (APPLICATION | SITE | pages).items()}
        )
    )


def commit(folder: Path) -> Path:
    author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for arguments in (["init", "-q"], ["add", "-A"], [*author, "commit", "-qm", "Add the sites"]):
        run(["git", *arguments], folder)
    return folder


def stage_an_edit(repository: Path, name: str) -> None:
    with (repository / name).open("a") as file:
        file.write("// edited\n")
    run(["git", "add", name], repository)


def make_conditions(folder: Path) -> Path:
    lines = [
        f'  if (process.env.HIDE_{number}) disallow.push("/part{number}/");' for number in range(CONDITIONS)
    ]
    body = "\n".join(
        ['  const disallow = ["/admin"];', *lines, '  return { rules: { userAgent: "*", disallow } };']
    )
    program = f"export default function robots() {{\n{body}\n}}\n"
    return lay(folder, {"package.json": APPLICATION["package.json"], "app/robots.ts": program})


def over_plain_check(command: list[str], folder: Path, plain: Path) -> float:
    """The two take turns, so that a busy machine slows both."""
    ratios = [run(command, folder) / run([*LINT, "robots.txt"], plain) for _ in range(ROUNDS)]
    return statistics.median(ratios)


def measure_waits() -> Iterator[Wait]:
    with tempfile.TemporaryDirectory() as scratch:
        plain = lay(Path(scratch, "plain"), {"robots.txt": "User-agent: *\nDisallow: /admin\n"})
        monorepo = make_monorepo(Path(scratch, "monorepo"), range(APPLICATIONS))
        for what, (name, limit) in COMMITS.items():
            stage_an_edit(monorepo, name)
            ratio = over_plain_check([*LINT, "--pre-commit"], monorepo, plain)
            yield Wait(f"the hook among {APPLICATIONS} applications, on {what}", ratio, limit)
            run(["git", "reset", "-q", "--hard"], monorepo)
        alone = make_monorepo(Path(scratch, "alone"), applications=[7])
        stage_an_edit(alone, "apps/app7/app/robots.ts")
        ratio = over_plain_check([*LINT, "--pre-commit"], alone, plain)
        yield Wait("the hook on that commit, with no other application", ratio, None)
        large = make_large_application(Path(scratch, "large"))
        stage_an_edit(large, "app/section7/page7/page.tsx")
        ratio = over_plain_check([*LINT, "--pre-commit"], large, plain)
        yield Wait(f"the hook on one page of an application with {ROUTES:,} routes", ratio, 4)
        conditions = make_conditions(Path(scratch, "conditions"))
        ratio = over_plain_check([*LINT, "--fail-on=never"], conditions, plain)
        yield Wait(f"a program with {CONDITIONS} independent conditions", ratio, 8)


def measure_guard() -> Iterator[Wait]:
    """On a harmless commit that blocks one more folder."""
    plain = {"robots.txt": "User-agent: *\nDisallow: /admin\nDisallow: /api/\n"}
    for what, files, edited in (
        ("a plain file", plain, "robots.txt"),
        ("a program", APPLICATION, "lib/paths.ts"),
    ):
        for has_lock in (False, True):
            with tempfile.TemporaryDirectory() as scratch:
                site = commit(lay(Path(scratch), files))
                if has_lock:
                    run([*LINT, "accept"], site)
                    commit(site)
                lay(site, {edited: files[edited].replace("/api/", "/cart/")})
                run(["git", "add", "-A"], site)
                ratios = [run(WITH_GUARD, site) / run(WITHOUT_GUARD, site) for _ in range(5 * ROUNDS)]
            name = f"the hook on {what}, {'with a' if has_lock else 'with no'} lock"
            yield Wait(name, statistics.median(ratios), 1.1, "the same without the guard")


if __name__ == "__main__":
    for wait in chain(measure_waits(), measure_guard()):
        print(wait, flush=True)
