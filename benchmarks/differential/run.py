"""Compare the readers with the real engines, on seeded random templates and programs.

    python benchmarks/differential/run.py [--cases 200] [--seed 0] [ENGINE...]

Each source is built for every value of its inputs. Told those values, the reader must give the same bytes; told
nothing, it must list them among its variants. An engine that is not installed is skipped:

    pip install jinja2 django
    npm install next react react-dom next-sitemap nunjucks ejs liquidjs    # then set NODE_PATH to node_modules
    apt-get install hugo ruby-liquid ruby-erubi php-cli php-twig php-illuminate-view
"""

import argparse
import itertools
import random
import subprocess
import sys

from engines import BUILDERS
from programs import random_program
from templates import random_template

from robots_lint.files.disk import Disk
from robots_lint.sources.environments import Environment, with_defaults
from robots_lint.sources.frameworks.placement import Placement
from robots_lint.sources.javascript.modules import Modules
from robots_lint.sources.javascript.reader import read_program
from robots_lint.sources.names import program_types
from robots_lint.sources.templates.reader import read_template

ENTRIES = {program.kind: program.entry for program in program_types()}
INPUTS = [
    {"alpha": alpha, "beta": beta, "colour": colour}
    for alpha, beta, colour in itertools.product((True, False), (True, False), ("red", "blue", "other"))
]
ENVIRONMENTS = with_defaults(
    {
        f"e{number}": Environment(
            f"e{number}", values | {f"hugo_{key}": value for key, value in values.items()}
        )
        for number, values in enumerate(INPUTS)
    }
)


def read(engine, text, environments):
    if engine in ENTRIES:
        modules = Modules(Disk(), "/none")
        return read_program(ENTRIES[engine], "/robots.js", text.encode(), modules, environments, {}).variants
    name = "robots.blade.php" if engine == "blade" else "robots.txt"
    return read_template(name, text.encode(), Placement(engine=engine), environments).variants


def compare(engine, text, outputs):
    """What differs; "undecided" if nothing can be compared."""
    variants = read(engine, text, ENVIRONMENTS)
    if any(variant.doubt or variant.source_map is None for variant in variants):
        return "undecided"
    listed = {variant.robots.data.decode() for variant in read(engine, text, with_defaults({}))}
    for number, output in enumerate(outputs):
        ours = [variant.robots.data.decode() for variant in variants if variant.can_be(f"e{number}")]
        if ours != [output] or output not in listed:
            return f"{text}\n--- with {INPUTS[number]}\nreal: {output!r}\nours: {ours!r}\nlisted: {output in listed}"
    return None


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("engines", nargs="*", default=list(BUILDERS))
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    failed = False
    for engine in args.engines:
        rng = random.Random(f"{args.seed} {engine}")
        texts = [
            (random_program if engine in ENTRIES else random_template)(engine, rng) for _ in range(args.cases)
        ]
        try:
            built = BUILDERS[engine](texts, INPUTS)
        except (ImportError, OSError, subprocess.CalledProcessError) as error:
            print(f"{engine:15} skipped: {getattr(error, 'stderr', None) or error}".strip()[:400])
            continue
        results = [compare(engine, text, outputs) for text, outputs in zip(texts, built, strict=True)]
        wrong = [result for result in results if result not in (None, "undecided")]
        print(
            f"{engine:15} {results.count(None)} same, {results.count('undecided')} undecided, {len(wrong)} differ",
            flush=True,
        )
        if wrong:
            failed = True
            print(min(wrong, key=len))
    return failed


if __name__ == "__main__":
    sys.exit(main())
