"""What each template engine prints for code whose values are all known."""

import pytest

# The template's name, and the files that mark its framework.
SITES = {
    "hugo": ("layouts/robots.txt", {"hugo.toml": "enableRobotsTXT = true\n"}),
    "jekyll": ("robots.txt", {"_config.yml": "title: A\n"}),
    "jinja": ("robots.txt.j2", {}),
    "ansible": ("templates/robots.txt.j2", {"ansible.cfg": ""}),
    "django": ("templates/robots.txt", {"manage.py": ""}),
    "twig": ("robots.txt.twig", {}),
    "nunjucks": ("robots.txt.njk", {}),
    "rails": ("app/views/robots.text.erb", {"config/routes.rb": ""}),
    "ejs": ("robots.txt.ejs", {}),
    "blade": ("robots.blade.php", {}),
}
START = "User-agent: *\nDisallow: /"

PRINTS = {
    "hugo": [
        ("{{ if false }}a{{ else if 0 }}b{{ else }}c{{ end }}", "c"),
        ('{{ with "a" }}{{ . }}{{ end }}{{ with "" }}b{{ else }}c{{ end }}', "ac"),
        ('{{ with $x := "a" }}{{ $x }}{{ . }}{{ end }}', "aa"),
        ('{{ range $i, $x := slice "a" "b" }}{{ $i }}{{ $x }}{{ end }}', "0a1b"),
        ("{{ range slice }}a{{ else }}b{{ end }}", "b"),
        ('{{ $x := "a" }}{{ if true }}{{ $x := "b" }}{{ end }}{{ $x }}', "a"),
        ('{{ $x := "a" }}{{ if true }}{{ $x = "b" }}{{ end }}{{ $x }}', "b"),
        ('{{ printf "%s/%v" "a" "b" | upper }}{{ print "c" `d` }}', "A/Bcd"),
        ('{{ "a/" | strings.TrimSuffix "/" }}{{ trim "-b-" "-" }}', "ab"),
        ('{{ delimit (slice "a" | append "b") "-" }}{{ index (split "c,d" ",") 1 }}', "a-bd"),
        ('{{ "" | default "a" }}{{ cond (eq "x" "y" "x") "b" "c" }}{{ or "" "d" }}', "abd"),
        ('{{ if and (in "abc" "b") (not (ne 1 1)) (lt 1 2) }}a{{ end }}', "a"),
        ("{{ if false | default true }}a{{ else }}b{{ end }}", "b"),
        ('a \n {{- /* }} */ -}} \n b{{ "}}" | len }}', "ab2"),
    ],
    "jekyll": [
        ("{% case 'a' %}{% when 'b', 'a' %}1{% when 'a' %}2{% else %}3{% endcase %}", "12"),
        ("{% if false %}a{% elsif '' %}b{% else %}c{% endif %}", "b"),
        ("{% unless nil %}a{% else %}b{% endunless %}", "a"),
        ("{% case 'b' %}{% when 'a' %}1{% when 'c', 'b' %}2{% else %}3{% endcase %}", "2"),
        ("{% if false and false or true %}a{% else %}b{% endif %}", "b"),
        (
            "{% assign l = 'a,b,,' | split: ',' %}{% for x in l %}{{ forloop.index }}{{ x }}{% endfor %}",
            "1a2b",
        ),
        ("{% for x in nil %}a{% else %}b{% endfor %}{{ ' c  d' | split: ' ' | join: '-' }}", "bc-d"),
        ("{% capture x %} A {% endcapture %}{{ x | strip | downcase | prepend: 'b' | append: 'c' }}", "bac"),
        ("{{ 'a-b' | replace: '-', '_' }}{{ nil }}{{ false | default: 'c' }}{{ 0 | default: 1 }}", "a_bc0"),
        ("{% if 'ab' contains 'b' and '' == empty and 'a' != empty %}a{% endif %}", "a"),
        ("{% comment %}a{% endcomment %}{% raw %}{{b}}{% endraw %}", "{{b}}"),
        ("a\n{%- if true -%}\n b\n{%- endif %}{% if true %} {% assign x = 1 %} {% endif %}c", "abc"),
    ],
    "jinja": [
        ("{% if [] %}a{% elif 'x' not in ['y'] %}b{% else %}c{% endif %}", "b"),
        ("{% for x in ['a'] + ['b'] %}{{ x }}{{ '-' if not loop.last }}{% endfor %}", "a-b"),
        ("{% for x, y in [('a', 'b')] %}{{ y ~ x }}{% endfor %}", "ba"),
        ("{% set x = 'a' %}{% for y in [1] %}{% set x = 'b' %}{% endfor %}{{ x }}", "a"),
        ("{% set x %}a{% endset %}{% with x = 'b' %}{{ x }}{% endwith %}{{ x }}", "ba"),
        ("{{ '' | default('a') }}{{ '' or 'b' }}{{ 1 + 2 }}{{ 'c' + 'd' }}", "b3cd"),
        ("{{ 'a' if 'x' is defined and none is none and 1 is not none else 'b' }}", "a"),
        ("{% if 'ab'.startswith('a') and 'ab'.endswith('b') and 2 > 1 %}a{% endif %}", "a"),
        ("a {#- b -#} c{% autoescape false %}{{ 'd\\\\' | length }}{% endautoescape %}", "ac2"),
    ],
    "ansible": [("{% if true | bool %}\na{% endif %}\n{{ '&' }}{% if true +%}\n#{% endif %}c", "a&\n#c")],
    "django": [
        ("{% if 'a' == 'b' %}a{% elif 1 %}b{% endif %}{# c #}", "b"),
        ("{% with x='A' %}{{ x|lower }}{% endwith %}{{ ''|default:'b' }}", "ab"),
        ("{% load static %}{% for x in None %}a{% empty %}b{% endfor %}", "b"),
        ("{% if True %}\n#{% endif %}{% verbatim %}{{a}}{% endverbatim %}", "\n#{{a}}"),
    ],
    "twig": [
        ("{{ '1' == '01' ? 'a' : 'b' }}{{ 'c' ?? 'd' }}", "ac"),
        ("{% if '0' %}a{% elseif not false %}b{% endif %}\nc", "bc"),
        ("{% for x in ['a']|merge(['b']) %}{{ loop.index0 ~ x }}{% endfor %}c", "0a1bc"),
        ("{% set x = 'a' %}{{ \"#{x}b\" }}{{ null ?? 'c' }}{{ '' ?: 'd' }}", "abcd"),
        ("{{ 'ab' starts with 'a' and [] is empty ? 'a' : 'b' }} \t{{~ 'c' ~}} d", "acd"),
    ],
    "nunjucks": [
        ("{{ 'a' if not 'x' == 'y' else 'b' }}{{ 'c' if not not 'x' == 'x' else 'd' }}", "bd"),
        ("{% if [] %}a{% else %}b{% endif %}\n#", "a\n#"),
        ("{{ 'a&b' }}{{ '&' | safe }}{{ \"'\" }}", "a&amp;b&&#39;"),
        ("{% set x = 'a' %}{% if true %}{% set x = 'b' %}{% endif %}{{ x }}", "b"),
    ],
    "rails": [
        ("<%= [nil].any? ? :a : :b %>", "b"),
        ("<% if nil %>a<% elsif 0 %>b<% else %>c<% end %><% unless false %>d<% end %>", "bd"),
        ("<% case 'b' %><% when 'a' %>1<% when 'c', 'b' %>2<% end %>", "2"),
        ('<% l = %w[a b] %><% l.each do |x| %><%= "#{x.upcase}-" %><% end %>', "A-B-"),
        ("<%= [].empty? && !'a'.nil? && %w(a).include?('a') ? 'a' : :b %><%# c %><% # d %>", "a"),
        ("<%= 'a' -%>\n  <% if true %>\nb<% end %>", "ab"),
    ],
    "ejs": [
        ("<% if (0) { %>a<% } else if ([]) { %>b<% } else { %>c<% } %>", "b"),
        ("<% const l = ['a', 'b']; %><% for (const x of l) { %><%= x %><% } %>", "ab"),
        ("<% ['a'].forEach(function (x) { %><%- x + '&' %><%= '&' %><% }) %>", "a&&amp;"),
        ("<% let x = 'a' %><% if (true) { %><% x = 'b' %><% } %><%= x %><%# c %>", "b"),
        ("a  <%_ if (1 === 1) { _%>  \nb<% } -%>\nc<%%", "abc<%"),
    ],
    "blade": [
        ("\n@if ('0')\n#a\n@elseif (true)\n#b\n@else\n#c\n@endif\n#", "\n#b\n#"),
        ("\n@unless (in_array('a', ['b']))\n#a\n@endunless\n#", "\n#a\n#"),
        (
            "\n@foreach (array('a', 'b') as $i => $x)\n#{{ $i . $x . $loop->index }}\n@endforeach\n#",
            "\n#0a0\n#1b1\n#",
        ),
        ("\n@forelse ([] as $x)\n#a\n@empty\n#b\n@endforelse\n#", "\n#b\n#"),
        ("\n@php $x = 'a'; $y = ''; @endphp\n@empty($y)\n#{{ $x }}\n@endempty\n#", "\n#a\n#"),
        ("{{ '&' }}{!! '&' !!}{{-- a --}}@{{b}} #@c", "&amp;&{{b}} #@c"),
    ],
}


def lay_template(project, engine, code, **files):
    name, marks = SITES[engine]
    front_matter = "---\n---\n" if engine == "jekyll" else ""
    project.lay(marks | files | {name: f"{front_matter}{START}{code}\n\n"})
    return name


def printed(project, *argv):
    """What follows START in each variant, or None where it is undecided."""
    return [
        None if variant["undecided"] else variant["text"].removeprefix(START).rstrip("\n")
        for variant in project.variants(*argv)
    ]


def by_engine(table):
    return [(engine, *row) for engine, rows in table.items() for row in rows]


@pytest.mark.parametrize(("engine", "code", "text"), by_engine(PRINTS))
def test_what_is_printed(project, engine, code, text):
    lay_template(project, engine, code)
    assert printed(project) == [text]


@pytest.mark.parametrize(
    ("engine", "code"),
    [
        ("hugo", "{{ if hugo.IsProduction }}a{{ end }}"),
        ("hugo", '{{ if eq (getenv "HUGO_ENV") "production" }}a{{ end }}'),
        ("hugo", '{{ if ne hugo.Environment "production" }}{{ else }}a{{ end }}'),
        ("jekyll", "{% case jekyll.environment %}{% when 'production' %}a{% endcase %}"),
        ("jinja", "{{ 'a' if env in ['production'] }}"),
        ("jinja", "{% set c = settings %}{{ 'a' if c.env == 'prod' }}"),
        ("django", "{% if settings.ENVIRONMENT == 'production' %}a{% endif %}"),
        ("twig", "{{ app.environment == 'prod' ? 'a' : '' }}"),
        ("nunjucks", "{% if site['env'] === 'production' %}a{% endif %}"),
        ("rails", "<% if Rails.env.production? %>a<% end %>"),
        ("rails", "<% if ENV.fetch('APP_ENV') == 'production' %>a<% end %>"),
        ("ejs", "<% if (process.env.APP_ENV === 'production') { %>a<% } %>"),
        ("blade", "@production{{ 'a' }}@endproduction"),
        ("blade", "@env(['production']){{ 'a' }}@endenv"),
        ("blade", "{{ app()->isProduction() ? 'a' : '' }}"),
        ("blade", "{{ App::environment('production') ? 'a' : '' }}"),
    ],
)
def test_a_switch_on_the_environment_needs_no_config(project, engine, code):
    lay_template(project, engine, code)
    assert printed(project, "--environment=production") == ["a"]
    assert printed(project, "--environment=staging") == [""]


@pytest.mark.parametrize(
    ("engine", "code", "texts"),
    [
        ("jinja", "{% if x %}a{% endif %}{% if not x %}b{% endif %}", ["a", "b"]),
        ("jinja", "{% if x == 'p' %}{{ x }}{% elif x == 'q' %}b{% endif %}", ["p", "b", ""]),
        ("jinja", "{% if x is not defined %}a{% if x %}b{% endif %}{% endif %}", ["a", ""]),
        ("jinja", "{% if x %}{% if x is defined %}a{% else %}b{% endif %}{% endif %}", ["a", ""]),
        ("jinja", "{% if x | default(true) | bool %}a{% else %}b{% endif %}", ["a", "b"]),
        ("jinja", "{% if x == y %}a{% else %}b{% endif %}", ["a", "b"]),
        ("jekyll", "{% if site.x == empty %}a{% else %}b{% endif %}", ["a", "b"]),
        ("rails", "<% if x.present? %>a<% end %><% if x.blank? %>b<% end %>", ["a", "b"]),
        ("rails", "<% if x.open? %>a<% end %>", ["a", ""]),
        ("blade", "@isset($x){{ 'a' }}@endisset", ["a", ""]),
        ("blade", "{{ env('MODE', 'x') === 'x' ? 'a' : 'b' }}", ["a", "b"]),
    ],
)
def test_conditions_that_are_written_alike_fall_alike(project, engine, code, texts):
    lay_template(project, engine, code)
    assert set(printed(project)) == set(texts)
