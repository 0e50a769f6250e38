"""The lines that `init` prints to set up the hook and CI, for the tools that a repository has."""

import json
import os
from importlib import metadata

from robots_lint.files.snapshot import Snapshot

_PRE_COMMIT = """\
To check each commit, add this under `repos:` in .pre-commit-config.yaml, and run `pre-commit install`:

  - repo: {repository}
    rev: {commit}
    hooks:
      - id: robots-lint
"""
_HUSKY = """\
To check each commit, add this line to .husky/pre-commit:

robots-lint --pre-commit
"""
_LEFTHOOK = """\
To check each commit, put `robots-lint --pre-commit` into .lefthook/pre-commit/robots.sh, and add this to {file}:

pre-commit:
  scripts:
    robots.sh: {{ runner: sh }}
"""
_GITHUB_WORKFLOW = """\
To check each push and pull request, save this as .github/workflows/robots-lint.yml:

name: robots-lint
on: [push, pull_request, merge_group]
permissions:
  contents: read
jobs:
  robots-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: {action}@{commit}
"""
_GITLAB_JOB = """\
To check each push and merge request, add this to .gitlab-ci.yml:

robots-lint:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH
  variables:
    GIT_DEPTH: "0"
  script:
    - pip install git+{repository}@{commit}
    - base=${{CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${{CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}}}}
    # After a forced push, no branch holds the base.
    - git cat-file -e "$base" || git fetch --quiet origin "$base" 2>/dev/null || true
    - robots-lint --base "$base" --report gitlab=code-quality.json --report junit=junit.xml
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
      junit: junit.xml
"""
_PLACEHOLDERS = "Replace the words in capitals with where robots-lint comes from: its repository and commit."
_PRE_COMMIT_FILE = ".pre-commit-config.yaml"
_LEFTHOOK_FILES = ("lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml")
_GITHUB = "https://github.com/"


def how_to_set_up(snapshot: Snapshot, root: str) -> list[str]:
    def has(name: str) -> bool:
        return snapshot.has(os.path.join(root, name))

    lefthook = next(filter(has, _LEFTHOOK_FILES), "")
    if snapshot.is_file(pre_commit := os.path.join(root, _PRE_COMMIT_FILE)):
        is_listed = b"id: robots-lint" in snapshot.read_start(pre_commit)
        hook = f"{_PRE_COMMIT_FILE} has the hook already.\n" if is_listed else _PRE_COMMIT
    elif has(".husky"):
        hook = _HUSKY
    elif lefthook:
        hook = _LEFTHOOK
    else:
        hook = _PRE_COMMIT.replace(" under `repos:` in", " to").replace("\n\n", "\n\nrepos:\n")
    ci = _GITLAB_JOB if has(".gitlab-ci.yml") else _GITHUB_WORKFLOW
    text = f"{hook}\n{ci}".format(file=lefthook, **_origin())
    if "OWNER" in text:
        text += f"\n{_PLACEHOLDERS}"
    return text.splitlines()


def _origin() -> dict[str, str]:
    """Where this copy came from, if pip installed it from git; else placeholders."""
    repository, commit = _GITHUB + "OWNER/robots-lint", "COMMIT"
    try:
        record = json.loads(metadata.distribution("robots-lint").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        record = {}
    if "vcs_info" in record:
        repository, commit = record["url"], record["vcs_info"]["commit_id"]
    on_github = repository.startswith(_GITHUB)
    action = repository.removeprefix(_GITHUB).removesuffix(".git") if on_github else "OWNER/robots-lint"
    return {"repository": repository, "commit": commit, "action": action}
