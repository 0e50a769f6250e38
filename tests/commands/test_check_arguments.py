import json

from robots_lint.commands.check_arguments import Arguments
from robots_lint.commands.check_options import parse


def test_a_run_without_options_has_the_parsers_defaults():
    assert json.dumps(parse([])) == json.dumps(Arguments())
