"""Replay the history of real sites through the hook, with no config, and print each commit that it stops.

    python benchmarks/replay.py GIT_DIRECTORY... [--passed] [--ordinary N]

Every commit that HEAD reaches counts, if it is no merge and touches a file named like a robots source.
With --ordinary, the latest N commits count instead that touch no such file, but another that the hook reads:
a middleware, a framework's config, a root layout, a server or a file of the deploy.
A commit with no parent adds every file. A converted history can have many, so there is a total without them too.
The repositories are only read, and nothing is fetched or checked out.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from robots_lint.sources.names import may_be_source, source_words
from robots_lint.text import visible

HOOK = [sys.executable, "-m", "robots_lint", "check", "--pre-commit", "--format=json"]
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PRE_COMMIT"))
}
PASSED, GUARD, LINT, FAILED = OUTCOMES = ("passed", "guard", "lint only", "no verdict")
ALSO_READ = """middleware.* proxy.* hooks.server.* server/middleware/* next.config.* astro.config.* nuxt.config.*
    svelte.config.* vite.config.* gatsby-config.* docusaurus.config.* app/layout.* app/[[]*]/layout.* routes/+layout.*
    package.json vercel.json netlify.toml _headers _redirects Dockerfile .github/workflows/* urls.py settings.py
    server.[jt]s app.js app.py main.py""".split()


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "core.quotePath=false", *arguments]
    return subprocess.check_output(command, env=ENVIRONMENT, encoding="utf-8", errors="replace")


def log(clone, *options):
    """Each commit's id, parent and subject, and whether it touches a robots source. The parent can be ""."""
    always = ["--no-merges", "--full-history", "--no-renames", "--name-only", "--format=%x00%H%n%P%n%as %s"]
    for entry in git(clone, "log", *always, *options).split("\0")[1:]:
        commit, parent, subject, *paths = entry.split("\n")
        yield (commit, parent, subject), any(map(may_be_source, paths))


def source_commits(clone):
    patterns = [f":(icase)*{word}*" for word in sorted(source_words())]
    return [commit for commit, has_source in log(clone, "--reverse", "--", *patterns) if has_source]


def ordinary_commits(clone, most):
    patterns = [f":(glob)**/{name}" for name in ALSO_READ]
    latest = log(clone, "--min-parents=1", "--full-diff", f"--max-count={10 * most}", "--", *patterns)
    return [commit for commit, has_source in latest if not has_source][:most]


def judge(clone, commit, parent):
    """What the hook says when this commit alone is pushed: the outcome, and its reasons."""
    push = {
        "PRE_COMMIT_REMOTE_NAME": "origin",
        "PRE_COMMIT_LOCAL_BRANCH": commit,
        "PRE_COMMIT_FROM_REF": parent,
        "PRE_COMMIT_TO_REF": commit,
    }
    run = subprocess.run(HOOK, cwd=clone, env=ENVIRONMENT | push, capture_output=True, encoding="utf-8")
    if run.returncode == 0:
        return PASSED, []
    if run.returncode != 1 or not run.stdout:  # bad input, or a crash
        return FAILED, run.stderr.splitlines()
    errors = [finding for finding in json.loads(run.stdout)["findings"] if finding["severity"] == "error"]
    outcome = GUARD if any(error["rule"] == "risky-change" for error in errors) else LINT
    return outcome, ["{path}:{line}: {rule}: {message}".format_map(error) for error in errors]


def replay(repository, show_passed, ordinary):
    """The outcome of each commit, with whether it has a parent."""
    results = []
    with tempfile.TemporaryDirectory() as clone:
        git(".", "clone", "--quiet", "--shared", "--no-checkout", repository, clone)
        print(f"{repository}, to {git(clone, 'rev-parse', '--short=10', 'HEAD').strip()}")
        commits = ordinary_commits(clone, ordinary) if ordinary else source_commits(clone)
        for commit, parent, subject in commits:
            outcome, reasons = judge(clone, commit, parent)
            results.append((outcome, bool(parent)))
            if outcome != PASSED or show_passed:
                print(visible(f"  {outcome}: {commit[:10]} {subject}"), flush=True)
            for reason in reasons:
                print(visible(f"      {reason}"))
    return results


def print_totals(label, results):
    outcomes = Counter(outcome for outcome, _ in results)
    commits = outcomes.total()
    stopped = (commits - outcomes[PASSED]) / max(commits, 1)
    columns = "".join(f"{outcomes[outcome]:12}" for outcome in OUTCOMES)
    print(f"{commits:7}{columns}{stopped:9.1%}  {label}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repositories", metavar="GIT_DIRECTORY", nargs="+", type=Path)
    parser.add_argument("--passed", action="store_true", help="also list the commits that pass")
    parser.add_argument(
        "--ordinary", metavar="N", type=int, help="replay N commits that touch no robots source"
    )
    args = parser.parse_args()
    for repository in args.repositories:
        if not repository.is_dir():
            parser.error(f"{repository} is not a directory")
    replayed = {
        repository: replay(repository, args.passed, args.ordinary) for repository in args.repositories
    }
    print("\ncommits" + "".join(f"{outcome:>12}" for outcome in OUTCOMES) + "  stopped")
    for repository, results in replayed.items():
        print_totals(repository, results)
    everything = [result for results in replayed.values() for result in results]
    print_totals("in all", everything)
    print_totals("those with a parent", [(outcome, parent) for outcome, parent in everything if parent])


if __name__ == "__main__":
    main()
