"""The matcher for a program's regular expressions."""

import random
import re

import pytest

from robots_lint.analysis.budget import Budget
from robots_lint.sources.javascript.regexes import compile_regex


def random_pattern(rng, depth=0):
    parts = []
    for _ in range(rng.randint(1, 3)):
        atom = rng.choice(["a", "b", ".", "[ab]", "[^a]", r"\w", r"\/", "^", "$", r"\b"])
        if depth < 2 and rng.random() < 0.3:
            atom = rng.choice(["({})", "(?:{})", "({}|b)", "(?:a|{})"]).format(random_pattern(rng, depth + 1))
        parts.append(
            atom + rng.choice(["", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}", "{0,2}?", "{1,}"])
        )
    return "".join(parts)


def test_it_finds_what_a_backtracking_engine_finds():
    rng, compared = random.Random(0), 0
    for _ in range(3000):
        source, text = random_pattern(rng), "".join(rng.choices("aab/\n", k=rng.randint(1, 7))).encode()
        regex = compile_regex(source, "gm")
        if regex is None:
            continue
        python, expected, start = re.compile(source.encode(), re.MULTILINE), [], 0
        while start <= len(text) and (match := python.search(text, start)):
            expected.append([None if span[0] < 0 else span for span in match.regs])
            start = max(match.end(), match.start() + 1)  # as JavaScript goes on after an empty match
        assert list(regex.matches(text, Budget(10_000))) == expected, (source, text)
        compared += 1
    assert compared > 1000


@pytest.mark.parametrize(
    ("source", "unit"),
    [(r"\\*" * 8 + "x", b"\\"), ("(?:a+)+b", b"a"), (r"\s+$", b" "), ("(?:a|aa)+b", b"a"), ("a*b|a", b"a")],
)
def test_its_steps_grow_in_step_with_the_text(source, unit):
    def steps(length):
        budget = Budget(100_000)
        list(compile_regex(source, "g").matches(unit * length + b"!", budget))
        return 100_000 - budget.left

    assert steps(4000) < 4.5 * steps(1000)


@pytest.mark.parametrize(
    "source",
    ["(?<=a)", "(?=(a))", r"(a)\1", "(?<n>a)", "(a*)*", "(?:(a)|b)+", "[^]", "[]", "a)", "é", r"\p{L}"],
)
def test_what_is_not_modelled_is_refused(source):
    assert compile_regex(source, "") is None
