"""What static generators put at /robots.txt. The tables agree with Hugo 0.162, Jekyll 4.3 and Eleventy 3.1."""

import json

import pytest

from tests.support import CLOSED_ADMIN

BLOCKED = "--expect=/admin must be blocked for Googlebot"
ALLOWED = "--expect=/admin must be allowed for Googlebot"
OPEN = "User-agent: *\nAllow: /\n"
ON = "# enableRobotsTXT is below\nenableRobotsTXT = true\n"
SITEMAP = "url: https://a.com\nplugins:\n- jekyll-sitemap\n"
PAGE = "---\npermalink: /robots.txt\n{}---\n" + CLOSED_ADMIN
HTML = "<p>{{ content | safe }}</p>"


def eleventy(body="", returned="{ dir: { input: 'src' } }", scripts=None):
    return {
        "package.json": json.dumps({"devDependencies": {"@11ty/eleventy": "3"}, "scripts": scripts or {}}),
        "eleventy.config.mjs": f"export default function (c) {{ {body}; return {returned} }}",
    }


def copy(argument, *more, **options):
    return eleventy(f"c.addPassthroughCopy({argument})", *more, **options)


def angular(*projects, **configurations):
    def project(assets):
        own = {name: {"assets": listed} for name, listed in configurations.items()}
        return {"architect": {"build": {"options": {"assets": assets}, "configurations": own}}}

    workspace = {"projects": dict(enumerate(map(project, projects)))}
    return {
        "package.json": '{"dependencies": {"@angular/core": "20"}}',
        "angular.json": json.dumps(workspace),
    }


def entry(folder, glob="**/*", **more):
    return {"glob": glob, "input": folder, **more}


def vitepress(settings=""):
    return {"docs/.vitepress/config.mts": f"export default {{ {settings} }}"}


def loud(project, *argv):
    findings = project.run("--format=json", *argv).json["findings"]
    return [(each["path"], each["line"], each["rule"]) for each in findings if each["severity"] != "notice"]


SERVED = [
    ({"hugo.toml": "theme = 't'", "themes/t/layouts/a.html": ""}, "themes/t/static/robots.txt"),
    ({"hugo.toml": ON + "[[module.imports]]\npath = 't'"}, "themes/t/layouts/robots.txt"),
    (
        {"hugo.toml": ON + "theme = ['a', 'b']", "themes/b/layouts/robots.txt": OPEN},
        "themes/a/layouts/robots.txt",
    ),
    ({"_config.yml": SITEMAP}, "robots.txt"),
    (copy("'src/robots.txt'"), "src/robots.txt"),
    (copy("'robots.txt'"), "robots.txt"),
    (copy("'./site/*.(txt|ico)'", "{ dir: { input: './site/' } }"), "site/robots.txt"),
    (copy("{ public: '/' }"), "public/robots.txt"),
    (copy("{ 'seo/robots.live.txt': 'robots.txt' }"), "seo/robots.live.txt"),
    (copy("'src/robots.txt'", "{}", scripts={"build": "eleventy --input=src"}), "src/robots.txt"),
    (eleventy("c.setInputDirectory('src'); c.addPassthroughCopy('src/**/*.txt')", "{}"), "src/robots.txt"),
    (angular([entry("src/seo", "*.{txt,xml}", output="/")]), "src/seo/robots.txt"),
    (angular([entry("a")], [entry("b")]) | {"b/robots.txt": CLOSED_ADMIN}, "a/robots.txt"),
    ({"mkdocs.yaml": "theme: {custom_dir: overrides}"}, "overrides/robots.txt"),
    ({"mkdocs.yml": "exclude_docs: |\n  *.txt\n  !robots.txt"}, "docs/robots.txt"),
    (vitepress(), "docs/public/robots.txt"),
    (vitepress("srcDir: 'pages', base: '/'"), "docs/pages/public/robots.txt"),
    (vitepress("vite: { publicDir: 'files' }"), "docs/files/robots.txt"),
]


@pytest.mark.parametrize(("files", "name"), SERVED)
def test_a_file_that_is_copied_to_the_root(project, files, name):
    project.lay(files | {name: CLOSED_ADMIN})
    assert loud(project, BLOCKED) == []
    sources = project.run("show", "--format=json", name).json["sources"]
    assert [source["served"] for source in sources] == ["yes"]


NOT_SERVED = [
    ({"hugo.toml": "\nbaseURL = 'https://a.com/docs/'"}, "static/robots.txt", ("hugo.toml", 2)),
    ({"_config.yml": "\nbaseurl: /docs"}, "robots.txt", ("_config.yml", 2)),
    ({"_config.yml": "title: A"}, "assets/robots.txt", None),
    ({"_config.yml": "title: A", "index.md": ""}, "static/robots.txt", None),
    ({"_config.yml": "title: A", "index.md": ""}, "_includes/robots.txt", None),
    ({"hugo.toml": "title = 'A'"}, "assets/robots.txt", None),
    ({"hugo.toml": "title = 'A'"}, "static/files/robots.txt", None),
    ({"mkdocs.yml": "site_name: A"}, "overrides/robots.txt", None),
    (copy("'public'"), "public/robots.txt", None),
    (eleventy(scripts={"build": "eleventy && cp CNAME _site/"}), "src/robots.txt", None),
    (
        eleventy() | {"eleventy.config.mjs": "module.exports = () => ({ dir: { input: 'a' } })"},
        "a/robots.txt",
        None,
    ),
    (copy("'src/robots.txt'", "{}"), "src/robots.txt", None),
    (copy("'src/assets'"), "src/assets/robots.txt", None),
    (copy("{ 'src/robots.txt': 'files/robots.txt' }"), "src/robots.txt", None),
    (angular(["src/assets"]), "src/assets/robots.txt", None),
    (angular([entry("public", ignore=["*.txt"])]), "public/robots.txt", None),
    (angular([], staging=["src/robots.txt"]), "src/robots.txt", None),
    ({"package.json": '{"dependencies": {"nuxt": "4"}}'}, "static/robots.txt", None),
    ({"package.json": '{"dependencies": {"nuxt": "4"}}'}, "app/public/robots.txt", None),
    ({"package.json": '{"dependencies": {"astro": "5"}}'}, "src/pages/robots.txt", None),
    ({"mkdocs.yml": "site_name: A"}, "docs/assets/robots.txt", None),
    ({"mkdocs.yml": "exclude_docs: '*.txt'"}, "docs/robots.txt", None),
    (vitepress(), "docs/robots.txt", None),
    (vitepress("srcDir: 'pages'"), "docs/public/robots.txt", None),
    (vitepress("base: '/manual/'"), "docs/public/robots.txt", ("docs/.vitepress/config.mts", 1)),
]


@pytest.mark.parametrize(("files", "name", "cause"), NOT_SERVED)
def test_a_file_that_does_not_reach_the_root(project, files, name, cause):
    project.lay(files | {name: CLOSED_ADMIN})
    assert loud(project) == [(*(cause or (name, 1)), "file-not-served")]
    assert project.run(BLOCKED).code == 1


@pytest.mark.parametrize(
    ("files", "winner", "loser"),
    [
        ({"hugo.toml": ON}, "layouts/_default/robots.txt", "layouts/robots.txt"),
        ({"hugo.toml": ""}, "content/robots.txt", "static/robots.txt"),
        ({"mkdocs.yml": "theme: {custom_dir: overrides}"}, "docs/robots.txt", "overrides/robots.txt"),
    ],
)
def test_rivals(project, files, winner, loser):
    project.lay(files | {winner: CLOSED_ADMIN, loser: OPEN})
    assert loud(project, BLOCKED) == [(loser, 1, "competing-sources")]


@pytest.mark.parametrize(
    "files",
    [
        {"config.toml": ON, "content/a.md": "", "static/robots.txt": CLOSED_ADMIN},
        {
            "hugo.toml": "",
            "Makefile": "a:\n\tHUGO_ENABLEROBOTSTXT=true hugo",
            "static/robots.txt": CLOSED_ADMIN,
        },
        {"_config.yml": "title: A", "_pages/robots.txt": PAGE.format("")},
        {"_config.yml": "theme: minima", "robots.txt": PAGE.format("layout: default\n")},
        copy("'robots.txt'")
        | {"robots.txt": CLOSED_ADMIN, "a.11ty.js": "data = { permalink: '/robots.txt' }"},
    ],
)
def test_a_file_that_may_not_be_what_is_built_proves_nothing(project, files):
    assert project.lay(files).run(BLOCKED).code == 1


@pytest.mark.parametrize(
    ("routes", "code"),
    [("index('a')", 1), ("route('robots.txt', 'routes/robots[.]txt.ts')", 0), ("flatRoutes()", 0)],
)
def test_react_router_has_only_the_routes_that_it_lists(project, routes, code):
    project.lay({"package.json": '{"dependencies": {"@react-router/dev": "7"}}', "app/routes.ts": routes})
    project.write(
        "app/routes/robots[.]txt.ts", f"export const loader = () => new Response({json.dumps(CLOSED_ADMIN)})"
    )
    assert project.run(BLOCKED).code == code


def test_a_localized_angular_build_has_no_file_at_its_root(project):
    files = angular(["src/robots.txt"]) | {"src/robots.txt": CLOSED_ADMIN}
    files["angular.json"] = files["angular.json"].replace('"assets"', '"localize": true, "assets"')
    assert "a folder of its own" in project.lay(files).run(BLOCKED).out


def test_jekyll_reads_a_folder_that_it_is_told_to_include(project):
    assert (
        project.lay({"_config.yml": "include: [_pages]", "_pages/robots.txt": PAGE.format("")})
        .run(BLOCKED)
        .code
        == 0
    )


def test_docs_are_no_rival_of_the_application_in_their_folder(project):
    project.lay({"package.json": '{"dependencies": {"next": "16"}}', "mkdocs.yml": "site_name: A"})
    assert loud(project.lay({"public/robots.txt": CLOSED_ADMIN, "docs/robots.txt": OPEN})) == []


@pytest.mark.parametrize(
    ("files", "name", "line", "text"),
    [
        ({"hugo.toml": ON}, "hugo.toml", 2, "User-agent: *\n"),
        ({"config/_default/hugo.toml": ON}, "config/_default/hugo.toml", 2, "User-agent: *\n"),
        (
            {"hugo.toml": ON, "themes/unused/layouts/robots.txt": CLOSED_ADMIN},
            "hugo.toml",
            2,
            "User-agent: *\n",
        ),
        ({"_config.yml": SITEMAP}, "_config.yml", 3, "Sitemap: https://a.com/sitemap.xml\n"),
        (
            {"_config.yml": "title: A", "Gemfile": "group :jekyll_plugins do\n  gem 'jekyll-sitemap'\nend\n"},
            "Gemfile",
            2,
            "Sitemap: {{ site.url }}/sitemap.xml\n",
        ),
    ],
)
def test_a_generators_own_text_is_a_source(project, files, name, line, text):
    project.lay(files)
    assert (project.run("show").out, loud(project, ALLOWED)) == (text, [])
    assert loud(project, BLOCKED) == [(name, line, "expectation-failed")]


def test_hugos_own_text_overwrites_the_static_file(project):
    project.lay({"hugo.toml": ON, "static/robots.txt": CLOSED_ADMIN})
    assert loud(project, ALLOWED) == [("static/robots.txt", 1, "competing-sources")]


@pytest.mark.parametrize("files", [{"hugo.toml": ON + "theme = 'a'"}, {"_config.yml": SITEMAP + "theme: a"}])
def test_a_theme_that_is_not_in_the_repository_can_have_its_own(project, files):
    assert [rule for *_, rule in loud(project.lay(files), ALLOWED)] == ["expectation-undecided"]


@pytest.mark.parametrize(("name", "text"), [("hugo.toml", ON + "= ["), ("_config.yml", SITEMAP + "a: [")])
def test_a_config_that_does_not_parse_is_named(project, name, text):
    result = project.lay({name: text}).run(ALLOWED)
    assert result.code == 1 and f"{name} cannot be parsed" in result.out


def test_a_page_of_any_name_takes_the_place_of_jekyll_sitemaps_text(project):
    project.lay({"_config.yml": SITEMAP, "crawlers.html": PAGE.format("")})
    assert (loud(project, BLOCKED), project.run("show").out) == ([], CLOSED_ADMIN)


def test_a_gem_outside_the_plugin_group_writes_nothing(project):
    gemfile = "group :jekyll_plugins do\nend\ngem 'jekyll-sitemap'\n"
    assert "no robots.txt" in project.lay({"_config.yml": "title: A", "Gemfile": gemfile}).error(ALLOWED)


def test_hugo_reads_the_folder_of_the_environment_that_the_deploy_builds(project):
    project.lay({"hugo.toml": "title = 'A'", "config/live/hugo.toml": ON, "layouts/robots.txt": CLOSED_ADMIN})
    assert loud(project.lay({"netlify.toml": "[build]\ncommand = 'hugo -e live'"}), BLOCKED) == []


def test_each_angular_configuration_has_its_own_file(project):
    project.lay(angular([entry("src/live")], staging=[entry("src/hidden")]))
    project.lay({"src/live/robots.txt": OPEN, "src/hidden/robots.txt": CLOSED_ADMIN})
    assert loud(project, ALLOWED + " in production", BLOCKED + " in staging") == []


def test_angular_copies_the_files_of_the_configuration_that_the_deploy_builds(project):
    project.lay(angular([entry("src/live")], staging=[entry("src/staging")]))
    project.lay({"src/live/robots.txt": OPEN, "src/staging/robots.txt": "User-agent: *\nDisallow: /\n"})
    project.lay({"netlify.toml": "[build]\ncommand = 'ng build -c staging'"})
    assert ("src/staging/robots.txt", 2, "blocks-everything") in loud(project)


CLOSED_IF = "User-agent: *\nDisallow: {{{{ if {} }}}}/admin{{{{ end }}}}\n"


def test_a_config_that_hugo_is_given_by_name_can_change_a_parameter(project):
    project.lay({"web/hugo.toml": ON + "params.closed = true", "web/live.toml": "params.closed = false"})
    project.lay({"web/layouts/robots.txt": CLOSED_IF.format("site.Params.closed")})
    assert loud(project, BLOCKED) == []
    project.lay({".github/workflows/a.yml": "jobs: {a: {steps: [run: 'hugo --config hugo.toml,live.toml']}}"})
    assert [rule for _, _, rule in loud(project, BLOCKED)] == ["expectation-undecided"]


def test_hugos_data_under_its_newer_name(project):
    project.lay({"hugo.toml": ON, "data/seo.yaml": "isClosed: true"})
    assert (
        loud(project.lay({"layouts/robots.txt": CLOSED_IF.format("hugo.Data.seo.isClosed")}), BLOCKED) == []
    )


GLOBAL_LAYOUT = eleventy("c.addGlobalData('layout', 'base.njk')")
ELEVENTY_PAGES = [
    (eleventy(), "", None),
    (eleventy(), "layout: base\n", "file-not-served"),
    (eleventy(), "layout: bare.njk\n", None),
    (eleventy(), "layout: absent.njk\n", "expectation-undecided"),
    (eleventy("c.addLayoutAlias('page', 'base.njk')"), "layout: page\n", "file-not-served"),
    (eleventy() | {"src/src.json": '{"layout": "base.njk"}'}, "", "file-not-served"),
    (eleventy() | {"src/_data/layout.mjs": "export default 'base.njk'"}, "", "file-not-served"),
    (eleventy() | {".eleventyignore": "src/robots.njk"}, "", "file-not-served"),
    (eleventy("c.setTemplateFormats(['md', 'html'])"), "", "file-not-served"),
    (eleventy("c.setTemplateFormats(['md', 'njk'])"), "", None),
    (GLOBAL_LAYOUT, "", "file-not-served"),
    (GLOBAL_LAYOUT, "layout: false\n", None),
    (GLOBAL_LAYOUT | {"src/robots.11tydata.json": '{"layout": false}'}, "", None),
    (eleventy("", "{ dir: { input: 'pages' } }") | {"pages/a.md": ""}, "", "file-not-served"),
]


@pytest.mark.parametrize(("files", "matter", "rule"), ELEVENTY_PAGES)
def test_an_eleventy_template(project, files, matter, rule):
    project.lay({"src/_includes/base.njk": HTML, "src/_includes/bare.njk": "{{ content | safe }}\n"})
    rules = {rule for *_, rule in loud(project.lay(files | {"src/robots.njk": PAGE.format(matter)}), BLOCKED)}
    assert rules - {"expectation-failed"} == ({rule} if rule else set())
    assert bool(rules) == bool(rule)


def test_an_eleventy_permalink_that_leads_elsewhere(project):
    project.lay(eleventy() | {"src/robots.njk": "---\npermalink: /robots/\n---\n" + CLOSED_ADMIN})
    assert loud(project) == [("src/robots.njk", 1, "file-not-served")]
