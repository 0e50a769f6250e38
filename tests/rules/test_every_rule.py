"""What holds for each rule, whatever it looks at."""

import re

import pytest

from robots_lint.engine.registry import ALWAYS_ERRORS, GUARD_RULES, all_rules
from tests.support import CLOSED_ADMIN, NO_GUARD

RULES = all_rules()
CAN_BE_SILENCED = [name for name in RULES if name not in (*ALWAYS_ERRORS, *GUARD_RULES)]
# What the examples of other rules cannot help showing too.
SIDE_EFFECTS = {"large-file", "past-yandex-limits", "template-syntax", "crawl-change", "risky-change"}


def expand(example):
    """Turn an example's placeholders into what they stand for."""

    def number(match):
        return int(match[1].replace(",", ""))

    example = re.sub(r"<U\+(\w+)>", lambda match: chr(int(match[1], 16)), example)
    example = re.sub(r"<0x(\w+)>", lambda match: chr(0xDC00 + int(match[1], 16)), example)
    example = re.sub(r"<([\d,]+) more characters>", lambda match: "a" * number(match), example)
    example = re.sub(
        r"<([\d,]+) more rules>",
        lambda match: "\n".join(f"Disallow: /page/{n:06}" for n in range(number(match))),
        example,
    )
    return example.encode("utf-8", "surrogateescape") + b"\n"


class Example:
    """A repository with a rule's good example committed."""

    def __init__(self, repo, rule, settings=""):
        self.repo, self.rule = repo, rule
        self._settings = settings
        self._write_config(rule.config)
        if rule.names[1].endswith(".toml"):
            repo.write("robots.txt", CLOSED_ADMIN)
        repo.lay(rule.beside)
        self._write(rule.names[1], rule.good)
        repo.commit()

    def _write_config(self, text):
        self.repo.write("robots-lint.toml", f"{text}\n{self._settings}")

    def _write(self, name, example):
        if name == "robots-lint.toml":
            self._write_config(example)
        else:
            self.repo.write(name, expand(example))

    def spoil(self):
        """Put the bad example in its place."""
        rule = self.rule
        (self.repo.path / rule.names[1]).unlink()
        self.repo.lay(rule.beside)
        self._write(rule.names[0], rule.bad)
        if rule.name == "expectation-removed":
            self._write_config("templates = true")
        if rule.name == "base-not-found":
            self.repo.git("branch", "-m", "main", "other")
        if rule.name == "misnamed-config" and self._settings:
            # Settings beside the file would be its folder's config, so they go above it.
            self._write_config("")
            self.repo.lay({rule.names[0]: None, f"shop/{rule.names[0]}": rule.bad})
        return self

    def report(self, *options):
        arguments = self.rule.arguments.split()
        if self.rule.level == "off":
            options = (f"--rule={self.rule.name}=error", *options)
        result = self.repo.run(*arguments, "--format=json", *options)
        assert result.code != 2, result.err
        return result.json

    def findings(self, *options):
        return [finding for finding in self.report(*options)["findings"] if finding["rule"] == self.rule.name]

    def add_comment(self, path, comment, line=None):
        """At the end of the file, or of one line."""
        sign = b"//" if path.endswith(".ts") else b"#"
        lines = (self.repo.path / path).read_bytes().split(b"\n")
        lines[-1 if line is None else line - 1] += b" %s robots-lint: %s" % (sign, comment.encode())
        self.repo.write(path, b"\n".join(lines))

    def assert_suppressed(self):
        report = self.report()
        assert self.rule.name not in [finding["rule"] for finding in report["findings"]]
        assert report["suppressed"] >= 1


# Their findings are on a page, a log or a served file, which takes no comments. The site's robots.txt does.
ON_OTHER_FILES = """page-too-large site-noindex listed-page-gone crawler-refused crawl-trap fake-crawler
    bad-response served-differs""".split()


@pytest.mark.parametrize("name", RULES)
def test_the_bad_example_fires_and_the_good_one_is_clean(repo, name):
    rule = RULES[name]
    example = Example(repo, rule)
    fired = {finding["rule"] for finding in example.report()["findings"]}
    assert fired <= ({"template-syntax"} if rule.beside else set())
    findings = example.spoil().report()["findings"]
    assert {finding["rule"] for finding in findings} - (SIDE_EFFECTS - {name}) == {name}
    assert max(len(finding["message"]) + len(finding["help"]) for finding in findings) < 300
    assert rule.summary in " ".join(repo.run("rules", name).out.split())


@pytest.mark.parametrize("name", [*CAN_BE_SILENCED, *GUARD_RULES])
def test_levels_in_the_config_and_on_the_command_line(repo, name):
    example = Example(repo, RULES[name], f'[rules]\n{name} = "off"').spoil()
    if RULES[name].level != "off":
        assert example.findings() == []
    for level in ("notice", "error"):
        assert {finding["severity"] for finding in example.findings(f"--rule={name}={level}")} == {level}


@pytest.mark.parametrize("name", [*CAN_BE_SILENCED, *GUARD_RULES])
def test_per_file_ignores(repo, name):
    rule = RULES[name]
    elsewhere = {
        "misnamed-config": "shop",
        "expectation-removed": "robots-lint.toml",
        "crawler-disobeys": "robots.txt",
    }
    path = elsewhere.get(name, rule.names[0])
    # For a response, the entry names its source.
    path = path.replace("response.txt", "robots.txt")
    Example(repo, rule, f'[per-file-ignores]\n"{path}" = ["{name}"]').spoil().assert_suppressed()


@pytest.mark.parametrize("name", CAN_BE_SILENCED)
def test_a_comment_for_the_whole_file(repo, name):
    example = Example(repo, RULES[name]).spoil()
    path = example.findings()[0]["path"]
    if name in ON_OTHER_FILES:
        path = next(other for other in RULES[name].beside if other.endswith("robots.txt"))
    example.add_comment(path, f"ignore-file[{name}]")
    example.assert_suppressed()


@pytest.mark.parametrize("name", [name for name in CAN_BE_SILENCED if name not in ON_OTHER_FILES])
def test_a_comment_on_the_line(repo, name):
    example = Example(repo, RULES[name]).spoil()
    findings = example.findings()
    for path, line in {(finding["path"], finding["line"]) for finding in findings}:
        example.add_comment(path, f"ignore[{name}]", line)
    example.assert_suppressed()


@pytest.mark.parametrize("name", [name for name in CAN_BE_SILENCED if not RULES[name].arguments])
def test_new_only(repo, name):
    example = Example(repo, RULES[name]).spoil()
    assert example.findings("--new-only", "--base=HEAD", NO_GUARD)
    repo.commit()
    assert example.findings("--new-only", "--base=HEAD") == []
    assert example.report("--new-only", "--base=HEAD")["old"] >= 1


@pytest.mark.parametrize("name", GUARD_RULES)
def test_a_comment_silences_the_guard_only_if_the_base_has_it_too(repo, name):
    example = Example(repo, RULES[name])
    example.add_comment("robots.txt", f"ignore-file[{name}]")
    repo.commit()
    assert example.spoil().findings()
    example.add_comment("robots.txt", f"ignore-file[{name}]")
    example.assert_suppressed()


@pytest.mark.parametrize("name", ALWAYS_ERRORS)
def test_nothing_silences_what_would_let_a_claim_pass(repo, name):
    example = Example(repo, RULES[name]).spoil()
    path = example.findings()[0]["path"]
    example.add_comment(path, f"ignore-file[{name}]")
    repo.commit()
    assert example.findings("--new-only", "--base=HEAD", NO_GUARD)
    assert "cannot be lowered" in repo.error(f"--rule={name}=warning")
    repo.write("robots-lint.toml", f'[per-file-ignores]\n"{path}" = ["{name}"]')
    assert "cannot be lowered" in repo.error()
