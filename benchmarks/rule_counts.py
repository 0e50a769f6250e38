"""Print on how many files each rule fires. Run it at two revisions and compare the outputs.

    python benchmarks/rule_counts.py [FOLDER_OR_CASE_FILE ...] [--repositories FOLDER] [--half tuning]
    python benchmarks/rule_counts.py CASE_FILE --half held --sample 150 --seed 7 --output sample.txt

A case file, gzipped or not, has a JSON object a line, with `id` and `robots` or `robots_base64`.
Read findings only from the tuning half, so that a sample of the held half measures precision fairly.
"""

import argparse
import base64
import gzip
import json
import random
import subprocess
import sys
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import robots_lint
from robots_lint.engine.findings import Related
from robots_lint.text import decode, shorten, visible

HALVES = ("tuning", "held")
LONG = 300  # characters of message and help
MOST_FROM_ONE_FILE = 2
WHOLE_FILE = (
    120  # lines; of a longer file, the judge gets the start and the lines around those that are cited
)
CONTEXT = 25


class Checked(NamedTuple):
    label: str
    data: bytes
    findings: list


def is_wanted(label, half):
    return half is None or HALVES[zlib.crc32(label.encode()) % 2] == half


def read(source):
    """Each file's label, name and content."""
    if source.is_dir():
        for path in sorted(source.rglob("*")):
            if path.is_file():
                yield path.relative_to(source).as_posix(), path.name, path.read_bytes()
        return
    with (gzip.open if source.suffix == ".gz" else open)(source, "rt", encoding="utf-8") as file:
        for case in map(json.loads, filter(str.strip, file)):
            data = case["robots"].encode() if "robots" in case else base64.b64decode(case["robots_base64"])
            yield case["id"], case.get("name", "robots.txt"), data


def check_files(source, half):
    for label, name, data in read(source):
        if is_wanted(label, half):
            yield Checked(label, data, robots_lint.lint(data, path=name))


def check_repository(folder):
    """A plain run, so that templates and programs are read with their frameworks."""
    command = [sys.executable, "-m", "robots_lint", "--format=json"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if not result.stdout:
        print(f"skipped {folder.name}: {result.stderr.strip()}", file=sys.stderr)
        return
    report = json.loads(result.stdout)
    by_path = {path: [] for path in report["files"]}
    for found in report["findings"]:
        fields = {key: found[key] for key in robots_lint.Finding._fields if key in found}
        fields["related"] = [Related(**related) for related in found.get("related", ())]
        by_path.setdefault(found["path"], []).append(robots_lint.Finding(**fields))
    for path, findings in by_path.items():
        data = (folder / path).read_bytes() if (folder / path).is_file() else b""
        yield Checked(f"{folder.name}/{path}", data, findings)


def loud(findings):
    return [finding for finding in findings if finding.severity != "notice"]


def describe(label, finding):
    heading = f"{label}:{finding.line}: {finding.severity}[{finding.rule}]: {finding.message}"
    return f"{visible(heading)}\n  help: {visible(finding.help)}"


def excerpt(data, finding):
    lines = data.splitlines()
    cited = [1, finding.line, *(related.line for related in finding.related if related.path == finding.path)]
    was_shown = True
    for number, line in enumerate(lines, 1):
        is_shown = len(lines) <= WHOLE_FILE or any(abs(number - near) <= CONTEXT for near in cited)
        if is_shown and line.strip():
            mark = ">" if number == finding.line else " "
            yield f"{mark}{number:5} | {visible(shorten(decode(line).expandtabs(), 200))}"
        elif was_shown and not is_shown:
            yield "       ..."
        was_shown = is_shown


def sample(checked, size, seed):
    """Random warnings and errors, as text that can be judged without the code or the files."""
    candidates = [(file, finding) for file in checked for finding in loud(file.findings)]
    random.Random(seed).shuffle(candidates)
    taken, entries = Counter(), []
    for file, finding in candidates:
        taken[file.label] += 1
        if taken[file.label] <= MOST_FROM_ONE_FILE and len(entries) < size:
            heading = f"=== {len(entries) + 1}. {file.label} ({len(file.data.splitlines())} lines)"
            entries.append("\n".join([heading, *excerpt(file.data, finding), describe(file.label, finding)]))
    legend = f'{len(entries)} findings, seed {seed}. ">" marks the line of each. Blank lines are left out.'
    return "\n\n".join([legend, *entries]) + "\n"


def print_counts(checked):
    findings = [finding for file in checked for finding in file.findings]
    files = Counter(rule for file in checked for rule in {finding.rule for finding in file.findings})
    totals = Counter(finding.rule for finding in findings)
    loud_totals = Counter(finding.rule for finding in loud(findings))
    print(f"{'rule':26}{'files':>7}{'findings':>10}{'not notices':>13}")
    for rule in sorted(files):
        print(f"{rule:26}{files[rule]:7}{totals[rule]:10}{loud_totals[rule]:13}")
    shares = {
        "files": checked,
        "with an error": [file for file in checked if any(f.severity == "error" for f in file.findings)],
        "with no finding": [file for file in checked if not file.findings],
    }
    for what, part in shares.items():
        print(f"{what:26}{len(part):7}{len(part) / len(checked):10.1%}")
    print(
        f"{'warnings and errors':26}{loud_totals.total():7}{loud_totals.total() / len(checked):10.2f} a file"
    )
    for what, part in (("findings", findings), ("warnings and errors", loud(findings))):
        long = sum(len(finding.message) + len(finding.help) > LONG for finding in part)
        print(f"{long} of {len(part)} {what} have more than {LONG} characters")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sources", type=Path, nargs="*")
    parser.add_argument(
        "--repositories",
        metavar="FOLDER",
        type=Path,
        action="append",
        default=[],
        help="also check each repository in this folder",
    )
    parser.add_argument(
        "--half", choices=HALVES, help="of the files, by a hash of the id; repositories all count"
    )
    parser.add_argument("--show", metavar="RULE", help="also print this rule's findings")
    parser.add_argument(
        "--sample", metavar="N", type=int, help="write N random warnings and errors for a judge"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--output", type=Path, default="sample.txt", help="where the sample goes")
    args = parser.parse_args()
    for path in (*args.sources, *args.repositories):
        if not path.exists():
            parser.error(f"{path} does not exist")
    checked = [file for source in args.sources for file in check_files(source, args.half)]
    for parent in args.repositories:
        for folder in sorted(filter(Path.is_dir, parent.iterdir())):
            checked += check_repository(folder)
    if not checked:
        parser.error("there are no files to check")
    for file in checked:
        for finding in file.findings:
            if finding.rule == args.show:
                print(describe(file.label, finding))
    if args.sample:
        args.output.write_text(sample(checked, args.sample, args.seed), encoding="utf-8")
    print_counts(checked)


if __name__ == "__main__":
    main()
