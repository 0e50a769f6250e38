import json

import jsonschema
import pytest
import tomli

from robots_lint.engine.findings import FAIL_ON
from robots_lint.engine.registry import all_rules
from robots_lint.project import config
from robots_lint.project.toml_lines import key_lines
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN, ROOT

FULL = """\
files = ["robots.txt"]
exclude = ["tests/fixtures/**"]
fail-on = "error"
templates = true
site = "https://example.com"

[rules]
duplicate-group = "off"

[per-file-ignores]
"legacy/robots.txt" = ["path-leading-wildcard"]

[agents]
friends = ["@partners", "@social", "!Twitterbot"]
partners = ["PartnerBot", "OtherBot"]

[[expect]]
files = ["robots.txt"]
agent = ["@friends", "!OtherBot"]
blocked = ["/admin", "/admin/*"]
allowed = "/"
except = ["/admin/help/*", "*?sort=*"]
reason = "The back office must never be crawled"
"""


@pytest.fixture
def site(project):
    project.write("robots.txt", CLOSED_ADMIN)
    return project


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", " \t\n  ").encode(),
        lambda text: (
            text.replace("agent", "Agent").replace("expect", "EXPECT").replace("fail-on", "Fail-On").encode()
        ),
        lambda text: text.replace('"/admin"', '" /admin "').replace('"error"', '"Error"').encode(),
    ],
)
def test_a_full_config_however_it_is_saved(site, save):
    site.write("robots-lint.toml", save(FULL))
    entries = site.run("--format=json").json["expectations"]
    assert {entry["agent"] for entry in entries} == {
        "PartnerBot",
        "facebookexternalhit",
        "LinkedInBot",
        "Pinterestbot",
        "Slackbot",
    }
    assert [entry["status"] for entry in entries] == ["passed"] * 15


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("\nexpcet = []", 2, 'did you mean "expect"'),
        ("fail_on = 'error'", 1, 'did you mean "fail-on"'),
        ("fail-on = 'warn'", 1, 'did you mean "warning"'),
        ("templates = 'no'", 1, "true or false"),
        ("site = 'example.com'", 1, "absolute URL"),
        ('guard = "true"', 1, 'without quotes, or "strict"'),
        ("files = [1]", 1, "string"),
        ("expect = 3", 1, "sentences or tables"),
        ("expect = [\n'/ must be allowed for *',\n'nonsense']", 3, "cannot read"),
        ("expect = ['/ must be allowed for Googelbot']", 1, 'did you mean "Googlebot"'),
        ("site = 'https://a.com'\nexpect = 'https://b.com/ must be allowed for *'", 2, "not on the site"),
        ("[rules]\nduplicate-grup = 'off'", 2, 'did you mean "duplicate-group"'),
        ("[rules]\nduplicate-group = false", 2, '"off"'),
        ("[rules]\nmissing-file = 'off'", 2, "cannot be lowered"),
        ("[rules]\nexpect = []", 2, "belongs at the top"),
        ("[per-file-ignores]\n'A.txt' = ['expectation-failed']", 2, "cannot be lowered"),
        ("[agents]\nsearch = ['x']", 2, "built in"),
        ("[agents]\na = []", 2, "empty"),
        ("[agents]\na = '@b'\nb = '@a'", 2, "contains itself"),
        ("[[expect]]\nblocked = '/a'", 1, "names no crawler"),
        ("[[expect]]\nagent = '*'\nallowed = '/'\n[[expect]]\nagent = '*'", 4, "checks nothing"),
        ("[[expect]]\nagent = '*'\nallowed = '/'\nblocked = []", 4, "empty"),
        ("[[expect]]\nagent = []\nallowed = '/'", 2, "empty"),
        ("[[expect]]\nagent = ['*', '!@default']\nallowed = '/'", 2, "matches no crawler"),
        ("[[expect]]\nagents = '*'", 2, 'did you mean "agent"'),
        ("[[expect]]\nagent = '*'\nblocked = [\n'/a',\n'/b']\nexcept = '/b*'", 5, "nothing is checked"),
        ("[[expect]]\nagent = '*'\nallowed-from = 'https://a.com/s.xml'", 3, "nothing is fetched"),
        ("[[expect]]\ndisallow = '/a'", 2, 'did you mean "blocked"'),
        ("[[expect]]\nagent = '*'\nallowed-from = 'gone.xml'", 3, "cannot read gone.xml"),
        ("exclude = '/fixtures'", 1, "drop the first"),
        ("exclude = 'a/{b,c}'", 1, "braces"),
        ("files = '/robots.txt'", 1, "drop the first"),
        ("expect = []\nExpect = []", 1, "twice"),
        ("expect = []\n[[expect]]", 2, "either one"),
        ("\nsite = \u201cx\u201d", 2, "curly quotes"),
        ("[tool.robots_lint]", 1, "tool.robots-lint"),
        ('files = "a\\u0000b"', 1, "NUL"),
    ],
)
def test_errors_name_the_line_and_the_cause(site, text, line, message):
    site.write("robots-lint.toml", text)
    error = site.error()
    assert error.startswith(f"robots-lint: error: robots-lint.toml:{line}:")
    assert error.count("robots-lint.toml:") == 1
    assert message in error


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"a = " + b"[" * 5000, "invalid TOML"), (b"# \xff", "UTF-8"), (b"#" * (5 * 2**20 + 1), "5 MiB")],
    ids=["deep", "bytes", "large"],
)
def test_unreadable_configs(site, data, message):
    site.write("robots-lint.toml", data)
    assert message in site.error()


def test_pyproject(site):
    site.write("pyproject.toml", "robotframework = = broken")
    assert site.run().code == 0
    site.write(
        "pyproject.toml", "[project]\nname = 'x'\n[tool.robots-lint]\nexpect = '/ must be blocked for *'"
    )
    assert site.run("--format=json").json["findings"][0]["related"][0]["line"] == 4
    site.write(".robots-lint.toml", EXPECT_ADMIN)
    assert "keep one" in site.error()


def test_key_lines():
    text = """\
a = '''
[no.table]''' # [nor] this
"b.c".d = [ 1979-05-27 07:32:00, 1.5, # ]
  [ "]" ], { e = \"\"\"x"\n\"\"\"\", f = [
  2 ] },
]
[[g]]
[[g.h]]
[[g]]
[[g.h]]
i = {
  j = 1,
}
"""
    tomli.loads(text)
    lines = key_lines(text)
    wanted = {("a",): 1, ("b.c", "d", 1): 3, ("b.c", "d", 2, 0): 4, ("b.c", "d", 3, "f", 0): 6}
    wanted |= {("g", 1): 10, ("g", 1, "h", 0, "i", "j"): 13}
    assert {key: lines[key] for key in wanted} == wanted


def test_the_schema_is_in_step_with_the_reader():
    schema = json.loads((ROOT / "docs/robots-lint.schema.json").read_text())
    validator = jsonschema.Draft7Validator(schema)
    validator.check_schema(schema)
    assert set(schema["properties"]) == set(config.KEYS)
    assert set(schema["definitions"]["table"]["properties"]) == set(config.EXPECT_KEYS)
    assert set(schema["properties"]["rules"]["properties"]) == set(all_rules())
    assert schema["properties"]["fail-on"]["enum"] == list(FAIL_ON)
    for text in (FULL, EXPECT_ADMIN, (ROOT / "example/robots-lint.toml").read_text()):
        validator.validate(tomli.loads(text))
    for text in (
        "expect = 'x'",
        "[[expect]]\nagent = '*'",
        "[[expect]]\nblocked = '/'",
        "rules.missing-file = 'off'",
    ):
        assert not validator.is_valid(tomli.loads(text))
