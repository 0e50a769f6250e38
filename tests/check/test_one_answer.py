"""One question gets one answer, whichever way it is asked, and no leniency makes a pass."""

import json

import pytest

from tests.support import CLOSED, CLOSED_ADMIN, NEXT_APP, group

NEXT = {"package.json": '{"dependencies": {"next": "15"}}'}
OPEN_BLOG = "--expect=/blog must be allowed for Googlebot"
SHUT_ADMIN = "--expect=/admin must be blocked for Googlebot"
UNDECIDED = (
    'import {x} from "pkg"\nexport default () => ({rules: {userAgent: "*", disallow: ["/a", ...x()]}})'
)
UNDER_DOCS = {
    "dist/robots.txt": CLOSED_ADMIN,
    "dist/index.html": '<link rel="canonical" href="https://example.com/docs/">',
    "dist/a/index.html": '<link rel="canonical" href="https://example.com/docs/a/">',
}


def program(rules):
    return NEXT | {"app/robots.js": f"export default () => ({rules})"}


def report(project, *argv, **options):
    return project.run("--format=json", *argv, **options).json


def rules_in(project, *argv, **options):
    return [rule for _, _, rule in project.findings(*argv, **options)]


def help_for(project, rule, *argv):
    return next(finding["help"] for finding in report(project, *argv)["findings"] if finding["rule"] == rule)


@pytest.mark.parametrize("source", [{}, {"public/robots.txt": CLOSED_ADMIN}])
def test_nothing_holds_on_a_build_under_a_path(project, source):
    project.lay(UNDER_DOCS | source)
    assert sorted(rules_in(project, "--site-dir=dist", SHUT_ADMIN)) == [
        "expectation-failed",
        "file-not-served",
    ]
    assert project.run("--site-dir=dist", SHUT_ADMIN, "--rule=file-not-served=off").code == 0
    project.write("robots-lint.toml", '[per-file-ignores]\n"dist" = ["file-not-served"]')
    found = report(project, "--site-dir=dist", SHUT_ADMIN)
    assert (found["findings"], found["suppressed"]) == ([], 1)


def test_a_comment_silences_a_build_under_a_path_but_proves_nothing(project):
    project.lay(
        UNDER_DOCS | {"dist/robots.txt": "# robots-lint: ignore-file[file-not-served]\n" + CLOSED_ADMIN}
    )
    assert rules_in(project, "--site-dir=dist", SHUT_ADMIN) == ["expectation-failed"]


def test_built_output_does_not_stand_in_for_a_source_under_a_base_path(project):
    project.lay(NEXT | {"next.config.js": 'module.exports = {basePath: "/docs"}'})
    project.lay({"public/robots.txt": CLOSED_ADMIN, "out/robots.txt": CLOSED_ADMIN})
    assert "expectation-failed" in rules_in(project, SHUT_ADMIN)


def test_the_comments_of_a_source_count_for_its_build(project):
    comment = "// robots-lint: ignore-file[blocked-noindex]\n"
    project.lay(NEXT | {"app/robots.js": comment + 'export default () => ({rules: {disallow: "/admin"}})'})
    project.lay(
        {"out/robots.txt": CLOSED_ADMIN, "out/admin/index.html": '<meta name="robots" content="noindex">'}
    )
    found = report(project, "--site-dir=out")
    assert (found["findings"], found["suppressed"]) == ([], 1)


@pytest.mark.parametrize(
    ("rules", "claim", "advice"),
    [
        ('{userAgent: "*", disallow: "/admin"}', "/a/* must be blocked for *", 'disallow: ["/admin", "/a/"]'),
        (
            '{userAgent: "*", disallow: ["/b", "/c"]}',
            "/a/* must be blocked for *",
            'disallow: ["/b", "/c", "/a/"]',
        ),
        ('{userAgent: "*", allow: "/b"}', "/a/* must be blocked for *", 'add disallow: "/a/" to this group'),
        (
            f"{{disallow: {json.dumps(list(map('/p{}'.format, range(9))))}}}",
            "/a/* must be blocked for *",
            '[..., "/a/"]',
        ),
        (
            '[{userAgent: "*", disallow: "/admin"}, {userAgent: "Googlebot", disallow: "/b"}]',
            "/admin must be blocked for Googlebot",
            'disallow: ["/b", "/admin"]',
        ),
    ],
)
def test_advice_for_a_program_keeps_the_values_that_it_has(project, rules, claim, advice):
    project.lay(program(f"{{rules: {rules}}}"))
    assert advice in help_for(project, "expectation-failed", f"--expect={claim}")


def test_lint_advice_for_a_program_keeps_them_too(project):
    project.lay(program('{rules: {allow: "/", disallow: "/_next/"}}'))
    assert 'allow: ["/", "/_next/static/", "/_next/image"]' in help_for(project, "blocks-assets")


@pytest.mark.parametrize(
    ("rules", "rule", "claim"),
    [
        (["Disallow: /_next/"], "blocks-assets", "/_next/* must be blocked for Googlebot"),
        (["Disallow: news"], "path-missing-slash", "/news must be allowed for Googlebot"),
        (["Disallow: news", "Disallow: /x"], "path-missing-slash", "/* must be allowed for Googlebot"),
    ],
)
def test_advice_that_breaks_an_expectation_says_so_in_a_plain_run(project, rules, rule, claim):
    project.write("robots.txt", group(rules))
    assert "breaks" not in help_for(project, rule)
    assert f'though that breaks the expectation "{claim}"' in help_for(project, rule, f"--expect={claim}")
    project.run("--unsafe-fixes", f"--expect={claim}")
    assert project.read("robots.txt") == group(rules)


def test_advice_for_one_expectation_spares_the_others(project):
    project.write("robots.txt", group(["Disallow: /x"]))
    assert help_for(project, "expectation-failed", SHUT_ADMIN).startswith('add "Disallow: /admin" here')
    spared = "--expect=/admin/help must be allowed for Googlebot"
    assert help_for(project, "expectation-failed", SHUT_ADMIN, spared).startswith(
        'add "Disallow: /admin$" here'
    )
    advice = help_for(
        project, "expectation-failed", SHUT_ADMIN, "--expect=/admin must be allowed for Bingbot"
    )
    assert advice == 'give Googlebot a group with "Disallow: /admin" and these rules'


def test_logs_and_a_response_choose_the_same_source(project):
    project.lay({"a/robots.txt": CLOSED_ADMIN, "b/robots.txt": "# a copy\n" + CLOSED_ADMIN})
    project.write(
        "log", '192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET /admin HTTP/1.1" 200 5 "-" "Googlebot/2.1"'
    )
    assert project.findings("logs", "log") == [("a/robots.txt", 2, "crawler-disobeys")]
    assert "a/robots.txt" in project.run("--response=-", stdin="HTTP/2 200\n\nUser-agent: *\nDisallow:\n").out


@pytest.mark.parametrize("values", [["admin", "secret"], ["admin", "b", "c", "secret"]])
def test_each_mistake_in_an_imported_list_counts(repo, values):
    source = 'import {P} from "../lib/p"\nexport default () => ({rules: {userAgent: "*", disallow: P}})'
    repo.lay(
        NEXT | {"lib/p.ts": f"export const P = {json.dumps(values[:-1])}", "app/robots.ts": source}
    ).commit()
    repo.write("lib/p.ts", f"export const P = {json.dumps(values)}")
    messages = " ".join(finding["message"] for finding in report(repo)["findings"])
    assert all(value in messages for value in values)
    [new] = report(repo, "--base=HEAD", "--new-only")["findings"]
    assert new["message"].startswith('"secret" does not start')


def test_one_typo_in_a_loop_is_one_finding(project):
    loop = '{% for p in ["/a", "/b"] %}\nDissallow: {{ p }}\n{% endfor %}'
    project.write("robots.txt.j2", "User-agent: *\n" + loop)
    assert rules_in(project) == ["misspelled-directive"]


@pytest.mark.parametrize(
    ("other", "is_excused"),
    [
        ("docs/robots.txt", False),
        ("dist/robots.txt", False),
        ("web/docs/robots.txt", False),
        ("shop/out/robots.txt", False),
        ("web/out/robots.txt", True),
    ],
)
def test_only_its_own_build_stands_in_for_an_undecided_source(project, other, is_excused):
    project.lay(
        {"web/package.json": NEXT["package.json"], "web/app/robots.ts": UNDECIDED, other: CLOSED_ADMIN}
    )
    assert ("expectation-undecided" not in rules_in(project, OPEN_BLOG)) == is_excused


def test_a_build_outside_the_project_stands_in(project):
    project.lay(NEXT | {"app/robots.ts": UNDECIDED, "../out/robots.txt": CLOSED_ADMIN})
    assert project.run(OPEN_BLOG, "--site-dir=../out").code == 0


@pytest.mark.parametrize(
    ("files", "rule", "level"),
    [
        (NEXT | {"app/robots.js": "export default () => ({"}, "syntax-error", "error"),
        ({"robots.txt.j2": "User-agent: *\n{% if a %}\nDisallow: /a\n"}, "syntax-error", "error"),
        ({"robots.txt": CLOSED_ADMIN, "Robots-Lint.toml": ""}, "misnamed-config", "error"),
        (program('{rules: {allow: "/", disalow: "/admin"}}'), "misspelled-directive", "error"),
        (program('{rules: {allow: "/", noindex: "/admin"}}'), "unknown-directive", "warning"),
    ],
)
def test_a_level_follows_the_effect(project, files, rule, level):
    findings = report(project.lay(files))["findings"]
    assert [(finding["rule"], finding["severity"]) for finding in findings] == [(rule, level)]


@pytest.mark.parametrize(
    "served",
    [
        "User-agent: *\nDisallow: /\n",
        "# robots-lint: ignore-file[served-differs, blocks-everything]\nUser-agent: *\nDisallow: /\n",
        "User-agent: *\nDisallow: / # robots-lint: ignore[served-differs, blocks-everything]\n",
        "User-agent: *\nDisallow: /admin\nDisallow: /$\n",
        CLOSED_ADMIN + "\nUser-agent: Bingbot\nDisallow: /\n",
    ],
)
def test_a_live_file_that_closes_the_site_is_an_error(project, served):
    project.write("robots.txt", CLOSED_ADMIN)
    found = report(project, "--response=-", stdin=f"HTTP/2 200\r\n\r\n{served}")
    assert ("served-differs", "error") in [
        (finding["rule"], finding["severity"]) for finding in found["findings"]
    ]
    assert found["suppressed"] == 0


def test_a_live_file_that_only_keeps_an_ai_crawler_out_is_a_warning(project):
    project.write("robots.txt", CLOSED_ADMIN)
    result = project.run(
        "--response=-", stdin=f"HTTP/2 200\n\n{CLOSED_ADMIN}\nUser-agent: GPTBot\nDisallow: /\n"
    )
    assert (result.code, result.out.startswith("warning[served-differs]")) == (0, True)


def test_the_repository_s_own_comments_count_for_the_live_file(project):
    text = group(["Disallow: /_next/ # robots-lint: ignore[blocks-assets]"])
    project.write("robots.txt", text)
    assert project.findings("--response=-", stdin=f"HTTP/2 200\n\n{text}") == []


def next_app(disallow):
    program = f"import {{more}} from 'cms'\nexport default () => ({{rules: {{disallow: {disallow}}}}})"
    return NEXT_APP | {"app/robots.ts": program}


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({}, 1),
        (next_app("more()"), 1),
        (next_app("process.env.CLOSED ? '/' : '/admin'"), 1),
        (next_app("'/'"), 0),
        (next_app("more()") | {"robots-lint.toml": '[rules]\nblocks-everything = "warning"'}, 0),
        ({"robots-lint.toml": 'expect = "/* must be blocked for *"'}, 0),
    ],
)
def test_a_closed_live_site_fails_unless_the_repository_says_that_it_is_meant(project, files, code):
    assert project.lay(files).run("--response=-", stdin=f"HTTP/2 200\n\n{CLOSED}").code == code


@pytest.mark.parametrize(("built", "code"), [("out", 0), ("docs/dist", 1), ("examples/a/out", 1)])
def test_only_a_site_s_own_output_stands_in_for_its_undecided_source(project, built, code):
    project.lay(next_app("more()") | {f"{built}/robots.txt": CLOSED_ADMIN})
    assert project.run("--expect=/ must be allowed for *").code == code


def test_a_rule_in_the_wrong_place_is_an_error_as_a_misspelled_one_is(project):
    project.lay(NEXT_APP | {"app/robots.ts": "export default () => ({rules: {}, disallow: '/admin'})"})
    assert project.run().code == 1
