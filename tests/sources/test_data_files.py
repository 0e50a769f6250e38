"""Configs, data files and front matter. The expected values are those of Hugo 0.162, Jekyll 4.3 and js-yaml 4."""

import pytest

from robots_lint.errors import NotInClone
from robots_lint.files.disk import Disk
from robots_lint.sources.frameworks.data_files import UNMODELLED, parse_data
from robots_lint.sources.frameworks.folder import CannotTell
from robots_lint.sources.frameworks.front_matter import front_matter
from robots_lint.sources.loading import read_source
from robots_lint.sources.source import Setup
from tests.support import CLOSED_ADMIN

EXPECT = "--expect=/admin must be blocked for *"
REFUSED = object()
HUGO = {"hugo.toml": "enableRobotsTXT = true"}
JEKYLL = {"_config.yml": "title: A"}
ELEVENTY = {"package.json": '{"dependencies": {"@11ty/eleventy": "3"}}'}
BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))


def go_template(condition):
    return f"User-agent: *\n{{{{ if {condition} }}}}Disallow: /admin{{{{ end }}}}\n"


def liquid(condition, settings=""):
    return f"---\n{settings}---\nUser-agent: *\n{{% if {condition} %}}Disallow: /admin{{% endif %}}\n"


@pytest.mark.parametrize(
    ("text", "hugo", "jekyll", "eleventy"),
    [
        ("a: no", "no", False, "no"),
        ("a: oFF", "oFF", False, "oFF"),
        ("a: 'false'", "false", "false", "false"),
        ("a: !!str true", "true", "true", "true"),
        ("a: y", "y", "y", "y"),
        ("a: True", True, True, True),
        ("a: nUll", "nUll", None, "nUll"),
        ("a: 10", 10, 10, 10),
        ("a: 010", UNMODELLED, UNMODELLED, UNMODELLED),
        ("a: 2020-13-45", UNMODELLED, UNMODELLED, UNMODELLED),
        ("a: 1.2.3", "1.2.3", "1.2.3", "1.2.3"),
        ("a:\tx\t", "x", "x", "x"),
        ("a: =", "=", "=", "="),
        ("a: !ruby/regexp /x/", "/x/", "/x/", UNMODELLED),
        ("---\na: x\n---\n", "x", "x", "x"),
        ("a: 1\na: 2", REFUSED, 2, REFUSED),
        ("b: &b 1\nc: &b 2\na: *b", 2, 2, 2),
        ("b: &b {a: 1}\n<<: *b\na: 2", 2, 2, 2),
        ("b: &b {a: 1}\na: 2\n<<: *b", 1, 1, 2),
        ("b: {{ c }}\na: 1", 1, 1, 1),
        ("a: &a [*a]", REFUSED, REFUSED, REFUSED),
        ("b:\xa0c\na: 1", REFUSED, REFUSED, REFUSED),
        ("a: b: c", REFUSED, REFUSED, REFUSED),
        ("a: \x01", REFUSED, REFUSED, REFUSED),
        ("a: \udcff", REFUSED, REFUSED, REFUSED),
    ],
)
def test_yaml_is_read_as_each_framework_reads_it(text, hugo, jekyll, eleventy):
    def read(reader):
        try:
            return parse_data(text, "yaml", reader, "a.yaml")["a"]
        except CannotTell:
            return REFUSED

    assert [read("go-yaml"), read("psych"), read("js-yaml")] == [hugo, jekyll, eleventy]


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (
            {
                "hugo.yaml": "enableRobotsTXT: 1\nparams: {a: no}",
                "layouts/robots.txt": go_template("site.Params.a"),
            },
            0,
        ),
        (HUGO | {"data/a.yml": "b: off", "layouts/robots.txt": go_template("site.Data.a.b")}, 0),
        ({"_config.yml": "sep: =\t\na: yes\n---\n", "robots.txt": liquid("site.a")}, 0),
        ({"_config.yml": "a: no", "robots.txt": liquid("site.a")}, 1),
        ({"_config.toml": "a = true", "robots.txt": liquid("site.a")}, 0),
        (ELEVENTY | {"robots.liquid": liquid("a", "permalink: /robots.txt\na: no\n")}, 0),
        (HUGO | {"data/unused.yml": "[", "layouts/robots.txt": go_template("true")}, 0),
    ],
)
def test_a_template_gets_the_frameworks_values(project, files, code):
    result = project.lay(files).run(EXPECT)
    assert result.code == code and "undecided" not in result.out


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"_config.yml": "a: 1\nb: [", "robots.txt": CLOSED_ADMIN}, "_config.yml cannot be parsed"),
        ({"_config.yml": "#" * 2**20 + "\n", "robots.txt": CLOSED_ADMIN}, "_config.yml is larger than 1 MiB"),
        ({"_config.yml": "a: " + "[" * 200, "robots.txt": CLOSED_ADMIN}, "100 levels"),
        ({"hugo.toml": "not toml [", "layouts/robots.txt": CLOSED_ADMIN}, "hugo.toml cannot be parsed"),
        ({"hugo.yaml": BOMB + "outputs: *a9", "static/robots.txt": CLOSED_ADMIN}, "4,000,000 characters"),
        ({"hugo.yaml": "enableRobotsTXT: yes", "layouts/robots.txt": CLOSED_ADMIN}, "neither true nor false"),
        ({"package.json": '{"a": 1,}', "public/robots.txt": CLOSED_ADMIN}, "package.json cannot be parsed"),
        ({"package.json": "[" * 100_000, "public/robots.txt": CLOSED_ADMIN}, "package.json is nested"),
        ({"package.json": "", "public/robots.txt": CLOSED_ADMIN}, "package.json cannot be parsed"),
        ({"composer.json": "{", "robots.txt": CLOSED_ADMIN}, "composer.json cannot be parsed"),
        (HUGO | {"package.json": "{", "layouts/robots.txt": CLOSED_ADMIN}, "package.json cannot be parsed"),
        ({"mkdocs.yml": BOMB, "docs/robots.txt": CLOSED_ADMIN}, "mkdocs.yml cannot be parsed"),
        ({"mkdocs.yml": "docs_dir: !ENV A", "docs/robots.txt": CLOSED_ADMIN}, "`docs_dir` in mkdocs.yml"),
        (JEKYLL | {"robots.txt": liquid("true", "a: 1\nb: c: d\n")}, "context (line 3)"),
        (JEKYLL | {"robots.txt": liquid("true", BOMB)}, "the front matter of robots.txt"),
        (
            JEKYLL | {"_data/a.yml": BOMB, "robots.txt": liquid("site.data.a.b")},
            "_data/a.yml cannot be parsed",
        ),
        (HUGO | {"data/a.json": "{", "layouts/robots.txt": go_template("not site.Data.a.b")}, "data/a.json"),
        (
            HUGO
            | {"config/production/params.yaml": "[", "layouts/robots.txt": go_template("not site.Params.a")},
            "config/production/params.yaml cannot be parsed",
        ),
        (ELEVENTY | {"robots.liquid": "---\npermalink: /robots.txt\n...\n" + CLOSED_ADMIN}, "`...`"),
        (
            JEKYLL | {"_config.prod.yml": "exclude: [robots.txt]", "robots.txt": CLOSED_ADMIN},
            "_config.prod.yml disagree",
        ),
    ],
)
def test_what_depends_on_a_file_that_cannot_be_read_is_undecided(project, files, cause):
    findings = project.lay(files).run("--format=json", EXPECT).json["findings"]
    (message,) = [finding["message"] for finding in findings if finding["rule"] == "expectation-undecided"]
    assert cause in message


@pytest.mark.parametrize("missing", ["package.json", "next.config.js"])
def test_a_config_that_the_clone_lacks_is_unknown(project, missing):
    class PartialClone(Disk):
        def stream(self, path):
            if path.endswith(missing):
                raise NotInClone(f"{missing} is not in this clone")
            return super().stream(path)

    project.lay({"package.json": '{"dependencies": {"next": "15"}}', "next.config.js": "export default {}"})
    path = project.write("public/robots.txt", CLOSED_ADMIN)
    source = read_source(PartialClone(), str(path), Setup(str(project.path)))
    assert f"{missing} is not in this clone" in source.serving.doubt.reason


@pytest.mark.parametrize(
    ("config", "is_served"),
    [
        ("title: x\t\nexclude:\n  - robots.txt", False),
        ("exclude: [/robots.txt]", False),
        ("exclude: [robot]", False),
        ("exclude: ['/*.txt']", False),
        ("exclude: ['']", False),
        ("exclude: [./robots.txt]", True),
        ("exclude: [robots.txt.bak, Robots.txt, robots/]", True),
        ("exclude: ['*.txt']\ninclude: [/robots.txt]", True),
        ("exclude: [robots.txt]\ninclude: ['*.txt']", True),
    ],
)
def test_jekylls_exclude(project, config, is_served):
    project.lay({"_config.yml": config, "_config_dev.yml": "exclude: [a]", "robots.txt": CLOSED_ADMIN})
    assert project.run(EXPECT).code == (0 if is_served else 1)


def test_a_byte_order_mark_hides_front_matter_from_jekyll(project):
    project.lay(
        JEKYLL | {"robots.txt": "\ufeff" + liquid("false").replace("%}D", "%}\nD").replace("n{", "n\n{")}
    )
    assert project.run("test", "robots.txt", "/admin").code == 1
    assert "byte order mark" in project.run().out


def test_a_byte_order_mark_hides_the_permalink_too(project):
    project.lay(JEKYLL | {"robots.txt.liquid": "\ufeff" + liquid("true", "permalink: /robots.txt\n")})
    assert "crawlers never get this file" in project.run(EXPECT).out


@pytest.mark.parametrize(
    "files",
    [
        {"hugo.toml": "enableRobotsTXT = true\n[security.funcs]\ngetenv = ['^CONTEXT$']"},
        HUGO | {"config/_default/security.yaml": "funcs: {getenv: ^CONTEXT$}"},
    ],
)
def test_hugos_config_may_allow_a_variable(project, files):
    project.lay(files | {"layouts/robots.txt": go_template('eq (getenv "CONTEXT") "production"')})
    assert project.run(EXPECT).code == 0


@pytest.mark.parametrize(("key", "code"), [("Rules.isOn", 0), ("Rules.ison", 1), ("rules.isOn", 1)])
def test_hugo_keeps_the_case_of_data(project, key, code):
    project.lay(
        HUGO | {"data/Rules.yml": "isOn: true", "layouts/robots.txt": go_template(f"site.Data.{key}")}
    )
    assert project.run(EXPECT).code == code


def test_an_extra_config_that_git_ignores_is_no_part_of_the_build(repo):
    repo.lay({".gitignore": "_config.local.yml", "_config.local.yml": "a: false", "_config.yml": "a: true"})
    assert repo.lay({"robots.txt": liquid("site.a")}).run(EXPECT).code == 0


def test_built_output_needs_no_config(project):
    assert project.lay({"package.json": "{", "dist/robots.txt": CLOSED_ADMIN}).run(EXPECT).code == 0


@pytest.mark.parametrize("site", [{}, JEKYLL, ELEVENTY])
@pytest.mark.parametrize("folder", ["_site", "dist"])
def test_tags_in_built_output_are_text(project, site, folder):
    text = "---\n---\nUser-agent: *\n{% if false %}\nDisallow: /\n{% endif %}\n"
    project.lay(site | {f"{folder}/robots.txt": text})
    assert project.run("test", f"{folder}/robots.txt", "/").code == 1
    assert project.run("show", f"{folder}/robots.txt").out == text


@pytest.mark.parametrize(
    ("data", "rest"),
    [
        (b"---\n---\nA", b"A"),
        (b"---\r\na: 1\r\n...\r\nA", b"A"),
        (b"\xef\xbb\xbf+++\ra = 1\r+++ \rA", b"A"),
        (b"---js\n{}\n---", b""),
        (b"---\na: ---\n----\n", None),
        (b"+++\n---\n", None),
        (b"\n---\n---\n", None),
    ],
)
def test_where_front_matter_ends(data, rest):
    matter = front_matter(data)
    assert (data[matter.end :] if matter else None) == rest
