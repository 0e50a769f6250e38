"""Compare the JavaScript reader with Node, on programs of several files that are written to find faults.

    python benchmarks/differential/node.py [--cases 500] [--seed 0]

It runs the cases of tests/sources/programs.jsonl, whose texts must still be Node's, and seeded random programs with
changes through aliases, promises, throws and imports. The reader can leave any of them undecided. Otherwise its text
must be Node's, and Node must not throw. The one exception is counted as "unseen throw": the reader takes code that it
does not follow not to throw, so it can miss an error there. It needs only `node`.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from programs import wild_program

from robots_lint.files.disk import Disk
from robots_lint.sources.environments import Environment, with_defaults
from robots_lint.sources.javascript.heap import Heap
from robots_lint.sources.javascript.modules import Modules
from robots_lint.sources.javascript.reader import read_program, route_handler

CASES = Path(__file__).parents[2] / "tests/sources/programs.jsonl"
OUTCOMES = ("same", "undecided", "throws", "unseen throw", "differ")
MAIN = "src/pages/robots.txt.js"
INPUTS = [{"alpha": True, "colour": "red"}, {"alpha": False, "colour": "blue"}]
ENVIRONMENTS = with_defaults({f"e{n}": Environment(f"e{n}", values) for n, values in enumerate(INPUTS)})

# The reader never sees a package, so this one does all that it must be ready for. It takes a package not to throw
# outside a `try`, and only `fail` does.
PACKAGE = """
let kept;
export const same = x => x;
export const grow = x => { (x?.list ?? x)?.push?.('/grown'); return x };
export const keep = x => { kept = x };
export const useKept = () => { typeof kept === 'function' ? kept() : kept?.push?.('/kept') };
export const call = f => f();
export const fail = () => { throw new Error('package') };
export const yes = () => true;
let turn = 0;
export const flip = () => turn++ % 2 === 0;
export const two = () => ['/x', '/y'];
export const empty = () => ({});
export const zero = () => 0;
"""
RUNNER = """
import {pathToFileURL} from 'node:url';
import {readFileSync} from 'node:fs';
const print = console.log, texts = [];
console.log = () => {};
let rejected;
process.on('unhandledRejection', () => { rejected = true });
for (const [path, values] of JSON.parse(readFileSync(0))) {
  let text = null;
  rejected = false;
  for (const [key, value] of Object.entries(values)) value ? process.env[key] = value : delete process.env[key];
  try {
    const response = await (await import(pathToFileURL(path))).GET({});
    if (response.ok) text = await response.text();
  } catch {}
  await new Promise(done => setTimeout(done));
  texts[texts.length] = rejected ? null : text;
}
print(JSON.stringify(texts));
"""


def lay(folder, files):
    package = {
        "node_modules/library/index.js": PACKAGE,
        "node_modules/library/package.json": '{"type": "module"}',
    }
    for name, text in (files | package | {"package.json": '{"type": "module"}'}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return str(folder / MAIN)


def run_node(programs):
    """For each program, its text for each set of inputs; None where it throws or answers with another status."""
    with tempfile.TemporaryDirectory() as name:
        # Node runs a file only once, so each set of inputs gets a copy.
        jobs = [
            (lay(Path(name, f"{number}-{values['colour']}"), files), values)
            for number, files in enumerate(programs)
            for values in INPUTS
        ]
        command = ["node", "--input-type=module", "-e", RUNNER]
        result = subprocess.run(command, input=json.dumps(jobs), capture_output=True, text=True, check=True)
    texts = json.loads(result.stdout)
    return [texts[start : start + len(INPUTS)] for start in range(0, len(texts), len(INPUTS))]


def read(files):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        path, modules = lay(folder, files), Modules(Disk(), str(folder))
        return read_program(route_handler, path, files[MAIN].encode(), modules, ENVIRONMENTS, {}).variants


def compare(files, texts):
    """For each set of inputs: "same", "undecided", "throws", "unseen throw" or "differ"."""
    with mock.patch.object(Heap, "release", autospec=True, side_effect=Heap.release) as skipped_code:
        variants = read(files)
    for number, text in enumerate(texts):
        candidates = [variant for variant in variants if variant.can_be(f"e{number}")]
        ours = [variant.robots.data.decode() for variant in candidates]
        if not candidates or any(variant.doubt for variant in candidates):
            yield "throws" if text is None else "undecided"
        elif text in ours:
            yield "same" if len(ours) == 1 else "undecided"
        elif text is None and skipped_code.called:
            yield "unseen throw"
        else:
            yield "differ"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cases", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    # Each in a process of its own, as some change the built-in objects.
    stale = [case["id"] for case in cases if run_node([case["files"]])[0][0] != case["node"]]
    print(f"written: {len(cases) - len(stale)} of {len(cases)} have Node's text", *stale)
    rng = random.Random(args.seed)
    programs = [wild_program(MAIN, rng) for _ in range(args.cases)]
    counts, wrong = Counter(), []
    for files, texts in zip(programs, run_node(programs), strict=True):
        outcomes = list(compare(files, texts))
        counts.update(outcomes)
        if "differ" in outcomes:
            wrong.append(
                "".join(f"--- {name}\n{text}\n" for name, text in files.items()) + f"--- Node: {texts}"
            )
    print("random:", ", ".join(f"{counts[name]} {name}" for name in OUTCOMES))
    if wrong:
        print(min(wrong, key=len))
    return bool(stale or wrong)


if __name__ == "__main__":
    sys.exit(main())
