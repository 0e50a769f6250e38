"""Run an older checkout and this one on whole repositories, and print every difference.

python benchmarks/repositories.py OLD_CHECKOUT REPOSITORY...
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

CLAIM = "/ must be allowed for Googlebot"
OUTCOMES = {0: "proved", 1: "failed", 2: "no robots.txt"}


def run(checkout, repository, *arguments):
    command = [sys.executable, "-m", "robots_lint", "--format=json", *arguments]
    environment = os.environ | {"PYTHONPATH": str(Path(checkout).resolve())}
    done = subprocess.run(command, cwd=repository, env=environment, capture_output=True, text=True)
    if done.returncode == 2 and "no robots.txt found" not in done.stderr:
        print(f"{repository}: {done.stderr.strip()}")
    return done.returncode, json.loads(done.stdout)["findings"] if done.stdout else []


def check(checkout, repository):
    """The exit status and the warnings of a plain run, and how the claim comes out, with the reasons."""
    status, findings = run(checkout, repository)
    warnings = {(each["path"], each["rule"]): each for each in findings if each["severity"] != "notice"}
    claim_status, findings = run(checkout, repository, "--expect", CLAIM)
    reasons = [each for each in findings if each["rule"].startswith("expectation-")]
    outcome = "proved" if claim_status == 1 and not reasons else OUTCOMES[claim_status]
    if reasons and all(each["rule"] == "expectation-undecided" for each in reasons):
        outcome = "undecided"
    return status, warnings, outcome, reasons


def describe(finding):
    return "{path}:{line} {severity} [{rule}] {message} | help: {help}".format(**finding)


def main(old_checkout, *repositories):
    outcomes, statuses, new_warnings = Counter(), Counter(), Counter()
    for repository in repositories:
        old_status, old_warnings, old_outcome, _ = check(old_checkout, repository)
        status, warnings, outcome, reasons = check(Path(__file__).parent.parent, repository)
        outcomes[old_outcome, outcome] += 1
        statuses[old_status, status] += 1
        added = [finding for key, finding in warnings.items() if key not in old_warnings]
        new_warnings.update(finding["rule"] for finding in added)
        lines = [f"  + {describe(finding)}" for finding in added]
        lines += (f"  - {describe(finding)}" for key, finding in old_warnings.items() if key not in warnings)
        if outcome != old_outcome:
            lines += (f"  ? {describe(finding)}" for finding in reasons)
        if lines or (old_status, old_outcome) != (status, outcome):
            print(
                f"{repository}: exit {old_status} -> {status}; {old_outcome} -> {outcome}", *lines, sep="\n"
            )
    for title, counts in (("the claim", outcomes), ("exit status", statuses), ("new warnings", new_warnings)):
        print(f"\n{title}:", *(f"  {number:4} {key}" for key, number in counts.most_common()), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
