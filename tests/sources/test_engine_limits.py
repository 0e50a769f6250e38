"""Templates with values from outside, code that is not modelled, and syntax errors."""

import json

import pytest

from robots_lint.sources.environments import Environment, with_defaults
from robots_lint.sources.frameworks.placement import Placement
from robots_lint.sources.templates.reader import read_template
from tests.sources.test_engines import START, by_engine, lay_template, printed
from tests.support import ROOT

UNDECIDED = {
    "hugo": [
        ("{{ .Title }}", ".Title"),
        ('\n{{ partial "rules" . }}', 'partial "rules" .'),
        ('\n{{ block "rules" . }}{{ end }}', 'block "rules" .'),
        ("\n{{ range .Pages }}Disallow: {{ .RelPermalink }}\n{{ end }}", ".Pages"),
        ('{{ printf "%d" 1 }}', 'printf "%d" 1'),
        ("{{ 1.5 }}", "1.5"),
    ],
    "jekyll": [
        ("\n{% include rules.txt %}", "include rules.txt"),
        ("{{ 'a b' | slugify }}", "'a b' | slugify"),
        ("{{ 'É' | downcase }}", "'É' | downcase"),
        ("{{ 'ab' | split: '' | join: '-' }}", "split: ''"),
        ("{{ 'ab' | replace: '', '-' }}", "replace: ''"),
        ("{% for p in site.pages %}{% assign x = 'a' %}{% endfor %}{{ x }}", "`x`"),
    ],
    "ansible": [
        ("{{ path | lower }}", "path | lower"),
        ("{{ 'a' * 2 }}", "'a' * 2"),
        ("{{ 'a' + 1 }}", "'a' + 1"),
        ("{{ '\\x41' }}", "'\\x41'"),
        ("{% set l = ['a'] %}{% if l.append('b') %}{% endif %}{{ l | join('') }}", "l.append('b')"),
        ("{% set l = ['a'] %}{{ l[1:] }}", "l[1:]"),
        ("{% for x in ['a'] if x %}{{ x }}{% endfor %}", "x in ['a'] if x"),
        ("{% for (x, y) in l %}a{% endfor %}", "for (x, y) in l"),
        ("\n{% block rules %}{% endblock %}", "block rules"),
    ],
    "jinja": [("{{ 'a&b' }}", "'a&b'")],
    "django": [("{% url 'admin' %}", "url 'admin'"), ("{% url 'admin' as x %}{{ x }}", "'admin'")],
    "rails": [
        ("\n<%= render 'rules' %>", "render 'rules'"),
        ("<% 2.times do %>a<% end %>", "2.times do"),
        ("<%= %q(a) %>", "%q(a)"),
    ],
    "ejs": [
        ("\n<%- include('rules') %>", "include('rules')"),
        ("<% while (more()) { %>a<% } %>", "while (more())"),
        ("<%= `${x}` %>", "${x}"),
    ],
    "blade": [
        ("\n@include('rules')", "@include('rules')"),
        ("<?php echo 'a'; ?>", "echo 'a'"),
        ("\n@php run(); @endphp", "run()"),
        ("\n@foreach ($l as [$x, $y])\n@endforeach", "$l as [$x, $y]"),
    ],
}


@pytest.mark.parametrize(("engine", "code", "named"), by_engine(UNDECIDED))
def test_what_is_not_modelled_is_undecided_and_named(project, engine, code, named):
    lay_template(project, engine, code)
    assert {named in variant["undecided"] for variant in project.variants()} == {True}
    assert project.run("--expect=/ must be allowed for *").code == 1


@pytest.mark.parametrize(
    ("engine", "code"),
    [
        ("hugo", "a\n{{ range .Site.Languages }}Sitemap: https://a.com/{{ .Lang }}.xml\n{{ end }}"),
        ("jekyll", "a\n# {{ site.time | date: '%Y' }}"),
        ("django", "a\nSitemap: https://{{ request.get_host }}{% url 'sitemap' %}"),
        ("jinja", "a\nHost: {{ host | default('a.com') }}"),
    ],
)
def test_an_unknown_value_outside_the_rules_is_harmless(project, engine, code):
    lay_template(project, engine, code)
    assert project.run("--expect=/a must be blocked for *").code == 0
    assert project.run("--expect=/b must be blocked for *").code == 1


@pytest.mark.parametrize(
    ("engine", "code", "reason"),
    [
        ("hugo", "{{ if .A }}", 'this "if" is never ended'),
        ("hugo", "{{ end }}", "this ends no block"),
        ("hugo", "{{ .A", 'this tag is never closed with "}}"'),
        ("jekyll", "{% if a %}{% elif b %}{% endif %}", 'this language has no "elif"'),
        ("jekyll", "{% when 'a' %}", "this branch belongs to no open case"),
        ("jekyll", "{% comment %}", 'this "comment" is never ended'),
        ("jinja", "{% if a %}{% endfor %}", 'this does not end the open "if"'),
        ("twig", "{% else %}", "this branch belongs to no open condition"),
        ("rails", "<% if a %>", 'this "if" is never ended'),
        ("ejs", "<% } %>", "this ends no block"),
        ("blade", "@if ($a", "this bracket is never closed"),
    ],
)
def test_a_syntax_error_is_found_on_its_line(project, engine, code, reason):
    name = lay_template(project, engine, f"a\n{code}")
    result = project.run("--format=json", "--expect=/b must be blocked for *")
    (finding,) = [each for each in result.json["findings"] if each["rule"] == "syntax-error"]
    assert (result.code, finding["path"], finding["line"]) == (1, name, 5 if engine == "jekyll" else 3)
    assert finding["message"].endswith(reason)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("".join(f"{{% if x{n} %}}{n}{{% endif %}}" for n in range(7)), "more than 64 variants"),
        ("{{ " + "(" * 2000 + "'a'" + ")" * 2000 + " }}", "nested more deeply"),
        ("{% set x = 'aaaaaaaa' %}" + "{% set x = x ~ x ~ x ~ x %}" * 3 + "{{ x }}" * 2100, "1 MiB"),
    ],
    ids=["variants", "depth", "text"],
)
def test_the_bounds(project, code, reason):
    lay_template(project, "ansible", code)
    (variant,) = project.variants()
    assert reason in variant["undecided"]


HUGO = 'enableRobotsTXT = true\nbaseURL = "https://a.com/"\n'
ELEVENTY = {"package.json": '{"devDependencies": {"@11ty/eleventy": "3"}}'}


@pytest.mark.parametrize(
    ("engine", "files", "code", "text"),
    [
        ("hugo", {"hugo.toml": HUGO + "[params]\nPath = 'a'"}, "{{ .Site.Params.path }}", "a"),
        ("hugo", {"data/seo.yaml": "shut: true"}, "{{ if site.Data.seo.Shut }}{{ else }}a{{ end }}", "a"),
        ("hugo", {}, "{{ if site.Params.closed }}{{ else }}a{{ end }}", "a"),
        (
            "hugo",
            {"data/rules.yaml": "- path: a\n- path: b"},
            "{{ range site.Data.rules }}{{ .path }}{{ end }}",
            "ab",
        ),
        (
            "hugo",
            {"hugo.toml": HUGO},
            'a\nSitemap: {{ "s.xml" | absURL }}',
            "a\nSitemap: https://a.com/s.xml",
        ),
        ("jekyll", {"_config.yml": "paths: [a, 2]"}, "{% for p in site.paths %}{{ p }}{% endfor %}", "a2"),
        ("jekyll", {"_data/rules.json": '{"path": "a"}'}, "{{ site.data.rules.path }}", "a"),
    ],
)
def test_values_from_the_sites_own_files(project, engine, files, code, text):
    lay_template(project, engine, code, **files)
    assert printed(project, "--environment=production") == [text]


def test_eleventy_data_and_front_matter(project):
    template = f"---\npermalink: /robots.txt\nown: b\n---\n{START}{{{{ site.path }}}}{{{{ own }}}}\n"
    project.lay(ELEVENTY | {"src/robots.njk": template, "src/_data/site.json": '{"path": "a"}'})
    assert printed(project, "--environment=production") == ["ab"]
    project.write("src/_data/site.js", "module.exports = {path: process.env.P}")
    assert printed(project, "--environment=production") == [None]


def test_rules_that_depend_on_the_engines_trimming_are_undecided(project):
    code = "{% if true %}\na{% endif %}"
    lay_template(project, "jinja", code)
    assert printed(project) == [None]
    lay_template(project.lay({"robots.txt.j2": None}), "ansible", code)
    assert printed(project) == ["a"]


ADVERSARIAL = [json.loads(line) for line in (ROOT / "tests/sources/engines.jsonl").read_text().splitlines()]
INPUTS = {"alpha": True, "beta": False, "colour": "red", "hugo_beta": False}


@pytest.mark.parametrize("case", ADVERSARIAL, ids=lambda case: f"{case['engine']}: {case['code']}")
def test_no_decided_text_differs_from_the_real_engines(case):
    """`output` is what the engine printed after START, or null where it failed."""
    name = "robots.blade.php" if case["engine"] == "blade" else "robots.txt"
    environments = with_defaults({"production": Environment("production", INPUTS)})
    reading = read_template(
        name, (START + case["code"]).encode(), Placement(engine=case["engine"]), environments
    )
    variants = [variant for variant in reading.variants if variant.can_be("production")]
    assert any(variant.doubt for variant in variants) != case["decided"]
    if case["decided"] and not variants[0].robots.template:
        assert (START + case["output"]).encode() in [variant.robots.data for variant in variants]


@pytest.mark.parametrize(
    ("engine", "code", "message"),
    [
        ("hugo", '{{ if getenv "CONTEXT" }}{{ end }}', "use a name that starts with HUGO_"),
        ("hugo", "{{ if .Site.IsServer }}{{ end }}", "write hugo.IsServer"),
        ("jinja", "{% if null %}{% endif %}", "`null` is no literal in Jinja"),
        ("django", "{% if true %}{% endif %}", "`true` is no literal in Django"),
        (
            "nunjucks",
            "\nSitemap: {{ url | nosuch }}",
            'a filter that the reader does not know in Nunjucks, "nosuch"',
        ),
    ],
)
def test_code_that_can_fail_the_build_is_undecided_though_it_prints_no_rule(project, engine, code, message):
    lay_template(project, engine, code)
    result = project.run("--expect=/ must be blocked for *")
    assert result.code == 1
    assert message in result.out


def test_the_config_vouches_for_a_function_of_the_application(project):
    lay_template(project, "rails", "<%= 'a' if flag(:b) %>")
    assert set(printed(project, "--environment=production")) == {None}
    project.write("robots-lint.toml", '[environments.production]\n"flag(:b)" = true')
    assert printed(project, "--environment=production") == ["a"]


def test_many_conditions_around_sitemaps_leave_a_templates_rules_decided(project):
    blocks = "".join(f"{{% if x{n} %}}\nSitemap: https://a.com/{n}.xml\n{{% endif %}}\n" for n in range(30))
    lay_template(project, "nunjucks", f"a\n{blocks}")
    assert project.run("--expect=/a must be blocked for *").code == 0
    lay_template(project, "nunjucks", f"a\n{blocks}{{% if y %}}Allow: /a{{% endif %}}")
    assert project.run("--expect=/a must be blocked for *").code == 1
