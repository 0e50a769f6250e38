"""Expectations and rules on a source that differs between environments."""

import re

import pytest

from tests.support import CLOSED_ADMIN

CLOSED = "User-agent: *\nDisallow: /\n"
BOTH = 'expect = ["/blog/* must be allowed for *", "/* must be blocked for * in staging"]\n'


def switch(test, then="/admin", otherwise="/"):
    """The test is on line 2, and the two paths on lines 3 and 5."""
    return {
        "app/robots.ts": "export default function robots() {\n"
        f"  if ({test}) {{\n    return {{ rules: {{ disallow: '{then}' }} }}\n  }}\n"
        f"  return {{ rules: {{ disallow: '{otherwise}' }} }}\n}}\n"
        "declare const isLaunched, flags, level, hosts, settings\n"
    }


LIVE = switch("process.env.VERCEL_ENV === 'production'")


def rules(project, *argv):
    return [(line, rule) for _, line, rule in project.findings(*argv)]


@pytest.mark.parametrize(
    ("sentence", "failures"),
    [
        ("/blog must be allowed for *", []),
        ("/blog must be allowed for * in production", []),
        ("/* must be blocked for * in staging", []),
        ("/admin must be allowed for *", [3]),
        ("/blog must be allowed for * in staging", [5]),
    ],
)
def test_sentences(project, sentence, failures):
    assert rules(project.lay(LIVE), f"--expect={sentence}") == [(n, "expectation-failed") for n in failures]


@pytest.mark.parametrize(
    ("test", "undecided"),
    [
        ("String(process.env.APP_ENV ?? '') === 'production'", 0),
        ("`${process.env.APP_ENV}` === 'production'", 0),
        ("`${process.env.APP_ENV}` !== 'undefined'", 2),
    ],
)
def test_a_name_that_is_turned_into_text(project, test, undecided):
    project.lay(switch(test) | {"robots-lint.toml": BOTH})
    assert rules(project) == [(2, "expectation-undecided")] * undecided


@pytest.mark.parametrize(("environment", "status"), [("staging", "passed"), ("production", "failed")])
def test_tables(project, environment, status):
    config = f'[[expect]]\nagent = "*"\nblocked = ["/*"]\nenvironment = "{environment}"\n'
    (outcome,) = project.lay(LIVE | {"robots-lint.toml": config}).run("--format=json").json["expectations"]
    assert (outcome["environment"], outcome["status"]) == (environment, status)


@pytest.mark.parametrize(
    ("test", "production", "staging"),
    [
        ("isLaunched", "isLaunched = true", "isLaunched = false"),
        ("process.env.SITE_MODE === 'open'", 'SITE_MODE = "open"', 'SITE_MODE = "shut"'),
        (
            "process.env.SITE_MODE === 'open'",
            'process.env.SITE_MODE = "open"',
            '"process.env.SITE_MODE" = ""',
        ),
        ("process.env.INDEX === 'true'", "INDEX = true", "INDEX = false"),
        ("flags.get('index')", "\"flags.get('index')\" = true", "'flags.get(\"index\")' = false"),
        ("level > 1", "level = 2", "level = 1"),
        ("hosts.includes('a')", 'hosts = ["a"]', "hosts = []"),
    ],
)
def test_the_config_gives_the_values(project, test, production, staging):
    project.lay(switch(test) | {"robots-lint.toml": BOTH})
    assert rules(project) == [(2, "expectation-undecided")] * 2
    tables = "[environments.production]\n{}\n[environments.staging]\n{}\n"
    assert rules(project.lay({"robots-lint.toml": BOTH + tables.format(production, staging)})) == []
    project.write("robots-lint.toml", BOTH + tables.format(staging, production))
    assert [line for line, rule in rules(project) if rule == "expectation-failed"] == [3, 5]


def test_the_config_cannot_override_what_the_source_fixes(project):
    source = "const isLaunched = false\n" + switch("isLaunched")["app/robots.ts"]
    project.lay(
        {"app/robots.ts": source, "robots-lint.toml": BOTH + "[environments.production]\nisLaunched = true"}
    )
    assert (6, "expectation-failed") in rules(project)


def test_the_config_names_more_environments(project):
    config = 'expect = ["/qa must be blocked for * in qa"]\n[environments.qa]\nHIDDEN = "/qa"\n'
    source = "export default () => ({ rules: { disallow: process.env.HIDDEN } })"
    result = project.lay({"app/robots.ts": source, "robots-lint.toml": config}).run("--format=json")
    assert [(entry["environment"], entry["status"]) for entry in result.json["expectations"]] == [
        ("qa", "passed")
    ]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('expect = ["/ must be blocked for * in stagin"]', 'unknown environment "stagin"'),
        ('[[expect]]\nagent = "*"\nblocked = ["/"]\nenvironment = "qa"', "add [environments.qa]"),
        ("[environments]\nproduction = true", "a table, such as [environments.production]"),
        ('[environments."a b"]', "not a plain word"),
        ("[environments.production]\nx = 1.5", "a string, true, false, a whole number or a list of strings"),
        ("[environments.production]\nx = [1]", "a list of strings"),
    ],
)
def test_mistakes_in_the_config(project, config, message):
    assert message in project.lay(LIVE | {"robots-lint.toml": config}).error()


@pytest.mark.parametrize(
    "files",
    [
        switch("isLaunched"),
        switch("!flags.get('hidden')"),
        switch("process.env.SITE_MODE === 'open'"),
        switch("process.env.NOINDEX !== 'true'"),
        switch("process.env.NOINDEX == null"),
        switch("settings.hidden === false"),
        {"robots.txt.j2": "User-agent: *\nDisallow: /{{ 'admin' if site.mode == 'open' }}\n"},
    ],
)
def test_the_help_has_the_toml_that_settles_it(project, files):
    findings = project.lay(files | {"robots-lint.toml": BOTH}).run("--format=json").json["findings"]
    advice = [re.search(r"add (.+) under (\[\S+\])", entry["help"]) for entry in findings]
    assert [found[2] for found in advice] == ["[environments.production]", "[environments.staging]"]
    project.write("robots-lint.toml", BOTH + "".join(f"{found[2]}\n{found[1]}\n" for found in advice))
    assert rules(project) == []


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (LIVE, []),
        (switch("isLaunched"), []),
        (switch("process.env.APP_ENV === 'development'", "/", "/admin"), [(2, "staging-left-open")]),
        (switch("process.env.APP_ENV === 'staging'", "/", "/admin"), []),
        (switch("process.env.APP_ENV === 'production'", "/a", "/b"), []),
        (switch("process.env.APP_ENV === 'production'", "/", "/"), [(3, "blocks-everything")]),
        (switch("isLaunched", "/", "/"), [(3, "blocks-everything")]),
        (
            switch("process.env.APP_ENV !== 'production'"),
            [(2, "staging-left-open"), (5, "blocks-everything")],
        ),
    ],
)
def test_which_environment_is_closed(project, files, found):
    assert rules(project.lay(files)) == found


@pytest.mark.parametrize(
    ("files", "failing"),
    [
        ({"robots.txt": CLOSED_ADMIN}, ["robots.txt"]),
        ({"robots.txt": CLOSED_ADMIN, "robots.staging.txt": CLOSED}, []),
        ({"robots.txt": CLOSED, "robots.staging.txt": CLOSED_ADMIN}, ["robots.staging.txt"]),
        ({"app/robots.ts": "export default () => ({ rules: { allow: '/' } })"}, ["app/robots.ts"]),
        (LIVE | {"out/robots.txt": CLOSED_ADMIN}, []),
    ],
)
def test_staging_among_files_without_a_switch(project, files, failing):
    findings = project.lay(files).findings("--expect=/* must be blocked for * in staging")
    assert [path for path, _, rule in findings if rule == "expectation-failed"] == failing


BRANCHES = "{% if env != 'production' %}\nDisallow: /b\n{% endif %}\n"


def test_a_shared_mistake_is_one_finding_and_one_fix(project):
    project.write("robots.txt.njk", "User-agent: *\nDisalow: /a\n" + BRANCHES)
    assert [line for line, _ in rules(project)] == [2]
    project.run("--fix")
    assert project.read("robots.txt.njk") == "User-agent: *\nDisallow: /a\n" + BRANCHES


def test_computed_text_is_never_fixed(project):
    text = "User-agent: *\n{{ 'Dis' ~ 'alow' }}: /a\n" + BRANCHES
    project.write("robots.txt.njk", text)
    (finding,) = project.run("--format=json").json["findings"]
    assert (finding["line"], finding["fix"]) == (2, None)
    project.run("--fix")
    assert project.read("robots.txt.njk") == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("app/robots.ts", "export default () => ({\n// COMMENT\nrules: { disallow: '/' } })"),
        ("app/robots.ts", "export default () => ({\nrules: { disallow: '/' } }) // COMMENT"),
        ("robots.txt.njk", "User-agent: *\n{# COMMENT #}\nDisallow: {{ '/' }}\n"),
        ("robots.txt.njk", "User-agent: *\n# COMMENT\nDisallow: {{ '/' }}\n"),
    ],
)
def test_a_comment_in_the_source_suppresses_a_finding(project, name, text):
    assert [rule for _, rule in rules(project.lay({name: text}))] == ["blocks-everything"]
    project.write(name, text.replace("COMMENT", "robots-lint: ignore[blocks-everything]"))
    report = project.run("--format=json").json
    assert (report["findings"], report["suppressed"]) == ([], 1)


STAGING_CLOSED = "--expect=/* must be blocked for * in staging"
MODES = [
    ("process.env.NODE_ENV === 'production'", 'NODE_ENV = "staging"', 'NODE_ENV = "production"'),
    ("process.env.NODE_ENV !== 'development'", 'NODE_ENV = "development"', 'NODE_ENV = "production"'),
    ("import.meta.env.MODE === 'production'", 'MODE = "staging"', 'MODE = "production"'),
    ("import.meta.env.PROD", "PROD = false", "PROD = true"),
    ("!import.meta.env.DEV", "DEV = true", "DEV = false"),
]


def statuses(project, *argv):
    return [outcome["status"] for outcome in project.run("--format=json", *argv).json["expectations"]]


@pytest.mark.parametrize(("test", "own_mode", "production_mode"), MODES)
def test_the_builds_mode_does_not_tell_staging_until_the_config_gives_it(
    project, test, own_mode, production_mode
):
    project.lay(switch(test) | {"robots-lint.toml": BOTH})
    assert statuses(project) == ["passed", "undecided"]
    out = project.run().out
    assert "to detect production, but previews are usually built in production mode too" in out
    assert f"add {own_mode} under [environments.staging]" in out
    project.write("robots-lint.toml", f"{BOTH}[environments.staging]\n{own_mode}")
    assert statuses(project) == ["passed", "passed"]
    project.write("robots-lint.toml", f"{BOTH}[environments.staging]\n{production_mode}")
    assert statuses(project) == ["passed", "failed"]


@pytest.mark.parametrize(
    ("test", "found"),
    [
        ("process.env.NODE_ENV === 'production'", []),
        ("process.env.NODE_ENV !== 'development'", [(2, "staging-left-open")]),
        ("!import.meta.env.DEV", [(2, "staging-left-open")]),
    ],
)
def test_no_deployed_site_has_a_developers_mode(project, test, found):
    assert rules(project.lay(switch(test))) == found


def test_the_mode_beside_a_variable_of_the_host_is_harmless(project):
    test = "process.env.NODE_ENV === 'production' && process.env.VERCEL_ENV === 'production'"
    assert statuses(project.lay(switch(test) | {"robots-lint.toml": BOTH})) == ["passed", "passed"]


def hugo_site(params, template="{{ if site.Params.closed }}Disallow: /{{ end }}"):
    return {
        "hugo.toml": f"enableRobotsTXT = true\n[params]\n{params}",
        "layouts/robots.txt": f"User-agent: *\n{template}\n",
    }


JEKYLL_SITE = {
    "_config.yml": "closed: true",
    "robots.txt": "---\n---\nUser-agent: *\n{% if site.closed %}Disallow: /{% endif %}\n",
}
ELEVENTY_SITE = {
    "package.json": '{"devDependencies": {"@11ty/eleventy": "3"}}',
    "_data/site.json": '{"closed": true}',
    "robots.njk": "---\npermalink: /robots.txt\n---\nUser-agent: *\n{% if site.closed %}Disallow: /{% endif %}\n",
}
HUGO_ALIAS = "{{ $shut := site.Params.closed }}{{ if $shut }}Disallow: /{{ end }}"
HUGO_LOOP = "{{ range site.Params.paths }}Disallow: {{ . }}\n{{ end }}"


@pytest.mark.parametrize(
    ("files", "wrong", "committed", "right"),
    [
        (hugo_site("closed = true"), "closed = false", "true", "closed = true"),
        (hugo_site('closed = "yes"'), 'closed = ""', '"yes"', "closed = true"),
        (hugo_site("closed = true", HUGO_ALIAS), "shut = false", "true", "shut = true"),
        (hugo_site('paths = ["/"]', HUGO_LOOP), 'paths = ["/a"]', '["/"]', 'paths = ["/"]'),
        (JEKYLL_SITE, "closed = false", "true", 'closed = "true"'),
        (ELEVENTY_SITE, "closed = false", "true", "closed = true"),
    ],
)
def test_the_config_does_not_beat_the_sites_own(project, files, wrong, committed, right):
    config = 'expect = ["/blog must be allowed for *"]\n[environments.production]\n'
    project.lay(files | {"robots-lint.toml": config + wrong})
    assert statuses(project) == ["undecided"]
    assert f"says {wrong}, but the site's own config or data says {committed}" in project.run().out
    project.write("robots-lint.toml", config + right)
    assert statuses(project) == ["failed"]


def test_the_config_gives_a_parameter_that_the_site_does_not(project):
    project.lay(hugo_site("") | {"robots-lint.toml": "[environments.staging]\nclosed = true"})
    assert statuses(project, STAGING_CLOSED) == ["passed"]


def many_conditions(count, key="disallow"):
    items = ", ".join(f"process.env.F{n} ? 'https://a.com/{n}' : 'https://a.com/no{n}'" for n in range(count))
    if key == "disallow":
        result = f"{{ rules: {{ disallow: [{items.replace('https://a.com', '')}] }} }}"
    else:
        result = f"{{ rules: {{ disallow: '/admin' }}, sitemap: [{items}] }}"
    return {"app/robots.ts": f"export default () => ({result})"}


def test_conditions_that_the_config_settles_are_no_limit(project):
    expect = 'expect = ["/29 must be blocked for *", "/29 must be blocked for * in staging"]\n'
    project.lay(many_conditions(30) | {"robots-lint.toml": expect})
    assert statuses(project) == ["undecided", "undecided"]
    settings = "".join(f"F{n} = true\n" for n in range(30))
    project.write("robots-lint.toml", f"{expect}[environments.production]\n{settings}")
    assert statuses(project) == ["passed", "undecided"]


def test_conditions_that_only_touch_the_sitemap_are_one_variant(project):
    project.lay(many_conditions(8, "sitemap"))
    (variant,) = project.variants()
    assert variant["text"].count("Sitemap: <varies>\n") == 8
    assert rules(project, "--expect=/admin must be blocked for *") == []


def test_a_long_chain_of_conditions_is_within_the_limit(project):
    chain = "".join(f"process.env.F{n} ? '/a' : " for n in range(100))
    project.write("app/robots.ts", f"export default () => ({{ rules: {{ disallow: {chain}'/' }} }})")
    assert statuses(project, "--expect=/a must be blocked for *") == ["passed"]


def test_jekylls_staging_build_can_have_another_config(project):
    project.lay(JEKYLL_SITE | {"_config.yml": "closed: false"})
    project.write("robots-lint.toml", "[environments.staging]\nclosed = true")
    assert statuses(project, STAGING_CLOSED) == ["passed"]


def test_hugos_config_holds_in_staging_too(project):
    project.lay(hugo_site("closed = false") | {"robots-lint.toml": "[environments.staging]\nclosed = true"})
    assert statuses(project, STAGING_CLOSED) == ["undecided"]
    project.write("config/staging/params.toml", "closed = true")
    assert statuses(project, STAGING_CLOSED) == ["passed"]
