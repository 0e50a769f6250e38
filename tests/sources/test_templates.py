import pytest

from robots_lint.sources.reading import text_source
from tests.support import CLOSED_ADMIN as RULES
from tests.support import parsed, rule_names, source

HARMLESS = [
    "---\nlayout: null\nsitemap: false\n---\n" + RULES,
    "---\nlayout: null\n...\n" + RULES,
    "\ufeff+++\r\ntitle = 'x'\r\n+++\r\n" + RULES,
    RULES + "Sitemap: {{ '/sitemap.xml' | absolute_url }}\n",
    RULES + "Sitemap: {{\n  site.url\n}}/sitemap.xml\n",
    RULES + "Sitemap: {% url 'sitemap' %}\n",
    RULES + "Sitemap: <%= root_url %>sitemap.xml\n",
    RULES + "Sitemap: <?php echo $base; ?>/sitemap.xml\n",
    RULES + "Sitemap: https://${HOST}/sitemap.xml\n",
    RULES
    + "{% if a %}\nSitemap: https://a.com/s.xml\n{% else %}\nSitemap: https://a.com/s.xml\n{% endif %}\n",
    RULES + "{{- range .Sites }}\nSitemap: {{ .URL }}\n{{- end }}\n",
    "# built {{ now }}\n" + RULES,
    "{# a note\n   Disallow: everything #}\n" + RULES,
    "{% comment %}\nprose {{ here }}\n{% endcomment %}\n" + RULES,
    "{{/* a }} note\n */}}\n" + RULES,
    "<%# note %>\n" + RULES,
    "{% load static %}" + RULES,
    RULES + "Sitemap: {{ section.url }}/a.xml\nSitemap: {{ template | url }}\nCrawl-delay: {{ delay }}\n",
    RULES + "Sitemap: {% if a -%}\n  https://a.com/s.xml\n{%- else -%}\n  https://b.com/s.xml\n{%- endif %}",
    RULES + 'Sitemap:\n  {{- " " }}{{ url }}\n',
    "{% set host %}\nhttps://a.com\n{% endset %}\n{% doc %}\nSome prose here\n{% enddoc %}\n" + RULES,
    "# built{% if a %} for staging{% endif %}\n" + RULES,
]
COMPUTED = [
    "User-agent: *\nDisallow: {{ path }}\n",
    "User-agent: {{ bot }}\nDisallow: /\n",
    "User-agent: *\n{{ rules }}\n",
    "User-agent: *\nDisallow: {% if a %}/{% endif %}\n",
    "User-agent: *\n{% if a %}Disallow: /{% else %}Allow: /{% endif %}\n",
    "User-agent: *\n# {% if a %}\nDisallow: /\n# {% endif %}\n",
    "User-agent: *\n{% if a\n   and b %}\nDisallow: /\n{% endif %}\n",
    "User-agent: *\n<?php if ($a): ?>\nDisallow: /\n<?php endif ?>\n",
    "<?php\nheader('Content-Type: text/plain');\n?>\n" + RULES,
    "User-agent: *\n<% if a -%>\nDisallow: /\n<% end -%>\n",
    "User-agent: *\n{{#if a}}\nDisallow: /\n{{/if}}\n",
    "User-agent: *\n${RULES}\n",
    RULES + "{% include 'more.txt' %}\n",
    RULES + "# {% include 'more.txt' %}\n",
    "{% extends 'base.txt' %}\n",
    RULES + "{% block more %}{% endblock %}\n",
    "User-agent: *\nDisallow: {% if a -%}\n/\n{%- else -%}\n/admin\n{%- endif %}\n",
    "User-agent: *\n%{ if prod }\nAllow: /\n%{ else }\nDisallow: /\n%{ endif }\n",
    # One arm hides what the other prints.
    "User-agent: *\n{% if a %}Sitemap: https://a.com/s.xml{% else %}Disallow: /{% endif %}\n",
    "User-agent: *\n{{ if .Live }}# all open{{ else }}Disallow: /{{ end }}\n",
    "User-agent: *\n{% if note %}# {{ note }}{% endif %}{{ rules }}\n",
    # These may be no tags at all.
    "# we use {{ in comments\n" + RULES + "# and }} too\n",
    "# art {#\n" + RULES + "#}\n",
    # Trimmed line ends join a rule to its neighbour.
    "User-agent: *\nSitemap: {{ url -}}\nDisallow: /admin\n",
    "User-agent: *\nDisallow: /a\n{{- /* note */ -}}\nDisallow: /b\n",
    "User-agent: *\nSitemap: <?= $url ?>\nDisallow: /admin\n",
]


@pytest.mark.parametrize("text", HARMLESS)
def test_tags_that_change_no_verdict(text):
    robots = parsed(text, templates=True)
    assert not robots.computed
    assert not robots.rules_for("Googlebot").allows("/admin")
    assert set(rule_names(text)) - {"byte-order-mark"} == {"template-syntax"}


@pytest.mark.parametrize("text", COMPUTED)
def test_tags_that_compute_rules_are_undecided_in_served_text(text):
    assert text_source(text.encode(), "robots.txt", templates=True, is_served_text=True).variants[0].doubt
    assert rule_names(text) == ["template-syntax"]


@pytest.mark.parametrize(
    "text", ["---\n" + RULES + "---\n", RULES + "Disallow: /{{\n", RULES + "Disallow: /{id}$\n"]
)
def test_lookalikes_are_literal(text):
    assert parsed(text, templates=True).template is None


def test_lines_keep_their_numbers_after_a_tag_that_spans_lines():
    robots = parsed("{# one\ntwo #}\nUser-agent: *\n{#\n#}Disallow: /a\n", templates=True)
    assert robots.rules_for("Googlebot").decide("/a").line.number == 5


def test_ansible_drops_the_line_end_after_a_tag():
    text = "# built{% if a %} for staging{% endif %}\n" + RULES
    assert parsed(text, templates=True).computed is False
    assert source(text, "robots.txt.j2").variants[0].doubt


def test_a_comment_inside_an_agent_line():
    assert rule_names("User-agent: {# all #} *\nDisallow: /\n") == ["template-syntax", "blocks-everything"]


def test_a_mistake_before_a_tag_is_found():
    text = "User-agent: *\nDisallow: cart/{{ id }}\nDisalow: /{{ id }}\n"
    assert set(rule_names(text)) == {"template-syntax", "path-missing-slash", "misspelled-directive"}


def test_a_template_is_never_judged(project):
    project.write("robots.txt", "User-agent: *\nDisallow: /{{username}}\n")
    assert ("robots.txt", 2, "expectation-undecided") in project.findings(
        "--expect", "/ must be allowed for *"
    )
    for argv in (
        ["test", "robots.txt", "/"],
        ["diff", "robots.txt", "robots.txt"],
        ["crawlers", "robots.txt"],
    ):
        assert "check the built file" in project.error(*argv)
    project.write("robots-lint.toml", "templates = false")
    assert project.findings("--expect", "/ must be allowed for *") == []
    assert project.run("test", "robots.txt", "/{{username}}").code == 1
