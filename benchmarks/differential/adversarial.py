"""Compare the template reader with the real engines, on templates that are written to find faults.

    python benchmarks/differential/adversarial.py [--cases 1000] [--seed 0] [ENGINE...]

It builds the cases of tests/sources/engines.jsonl, whose outputs must still be the engines', and seeded random
templates. The reader can leave any of them undecided. Otherwise its text must be the engine's, and the build must not
fail. run.py says how to install the engines.
"""

import argparse
import json
import random
import re
import sys
from pathlib import Path

from engines import BUILDERS
from templates import LANGUAGES, wild_template

from robots_lint.sources.environments import Environment, with_defaults
from robots_lint.sources.frameworks.placement import Placement
from robots_lint.sources.templates.reader import read_template

CASES = Path(__file__).parents[2] / "tests/sources/engines.jsonl"
START = "User-agent: *\nDisallow: /"
INPUTS = [{"alpha": True, "beta": False, "colour": "red"}, {"alpha": False, "beta": True, "colour": "blue"}]
ENVIRONMENTS = with_defaults(
    {
        f"e{number}": Environment(
            f"e{number}", values | {f"hugo_{key}": value for key, value in values.items()}
        )
        for number, values in enumerate(INPUTS)
    }
)


def matches(variant, output):
    """An unknown value, which stands outside the rules, can be any text."""
    data, holes = variant.robots.data, variant.robots.template.tags if variant.robots.template else []
    starts, ends = [0, *(hole.end for hole in holes)], [*(hole.start for hole in holes), len(data)]
    pattern = b".*".join(re.escape(data[start:end]) for start, end in zip(starts, ends, strict=True))
    return re.fullmatch(pattern, output.encode(), re.DOTALL) is not None


def compare(engine, text, outputs):
    """What differs; "undecided" if nothing can be compared."""
    name = "robots.blade.php" if engine == "blade" else "robots.txt"
    variants = read_template(name, text.encode(), Placement(engine=engine), ENVIRONMENTS).variants
    result = "undecided"
    for number, output in enumerate(outputs):
        ours = [variant for variant in variants if variant.can_be(f"e{number}")]
        if any(variant.doubt for variant in ours):
            continue
        if output is None or not any(matches(variant, output) for variant in ours):
            return f"{text!r}\n  real: {output!r}, ours: {ours[0].robots.data!r}, with {INPUTS[number]}"
        result = None
    return result


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engines", nargs="*", default=list(LANGUAGES))
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    stored = [json.loads(line) for line in CASES.read_text().splitlines()]
    failed = False
    for engine in args.engines:
        rng = random.Random(f"{args.seed} {engine}")
        cases = [case for case in stored if case["engine"] == engine]
        texts = [START + case["code"] for case in cases] + [
            wild_template(engine, rng) for _ in range(args.cases)
        ]
        built = BUILDERS[engine](texts, INPUTS)
        results = [compare(engine, text, outputs) for text, outputs in zip(texts, built, strict=True)]
        wrong = [result for result in results if result not in (None, "undecided")]
        for case, (output, _) in zip(cases, built, strict=False):
            if (output and output.removeprefix(START)) != case["output"]:
                wrong.append(f"{case['code']!r} now gives {output!r}")
        failures = sum(None in outputs for outputs in built)
        counts = f"{results.count(None)} same, {results.count('undecided')} undecided, {len(wrong)} differ"
        print(
            f"{engine:15} {counts}; {failures} fail to build",
            *sorted(wrong, key=len)[:10],
            sep="\n",
            flush=True,
        )
        failed |= bool(wrong)
    return failed


if __name__ == "__main__":
    sys.exit(main())
