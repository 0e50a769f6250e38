"""Which file each framework serves as /robots.txt."""

import json

import pytest

from tests.support import CLOSED_ADMIN

OPEN = "User-agent: *\nAllow: /\n"
EXPECT = "--expect=/admin must be blocked for *"
PROGRAM = "export default () => ({ rules: { disallow: '/admin' } })\n"
ROUTE = f"export const GET = () => new Response(`{CLOSED_ADMIN}`)\n"
POLICIES = "robotsTxtOptions: { policies: [{ userAgent: '*', disallow: '/admin' }] }"
SITEMAP = f"module.exports = {{ siteUrl: 'https://a.com', generateRobotsTxt: true, {POLICIES} }}\n"
PAGE = "---\n{}\n---\n" + CLOSED_ADMIN
HTML = {"_layouts/default.html": "<html>{{ content }}</html>"}


def package(*names, version="3", **scripts):
    return {"package.json": json.dumps({"dependencies": dict.fromkeys(names, version), "scripts": scripts})}


def angular(listed, **production):
    build = {"options": {"assets": listed}, "configurations": {"production": production}}
    workspace = json.dumps({"projects": {"a": {"architect": {"build": build}}}})
    return package("@angular/core") | {"angular.json": f"// Angular takes comments here\n{workspace}"}


NEXT = package("next")
API_ROUTE = f"export default (req, res) => res.send(`{CLOSED_ADMIN}`)\n"
SUBPATH = {"mkdocs.yml": "site_url: https://a.github.io/project/\n"}
ELEVENTY = package("@11ty/eleventy")
HUGO = {"hugo.toml": "title = 'A'\n"}
ENABLED = {"hugo.toml": "enableRobotsTXT = true\n"}
JEKYLL = {"_config.yml": "title: A\n"}
DEFAULT_LAYOUT = {"_config.yml": "defaults:\n- scope: {path: ''}\n  values: {layout: default}\n"}


def found(project, rule):
    findings = project.run("--format=json").json["findings"]
    return [(finding["path"], finding["message"]) for finding in findings if finding["rule"] == rule]


@pytest.mark.parametrize(
    ("site", "name", "text", "reason"),
    [
        (NEXT, "robots.txt", CLOSED_ADMIN, "Next.js serves only the files in public/"),
        (NEXT, "src/public/robots.txt", CLOSED_ADMIN, "Next.js serves only the files in public/"),
        (NEXT, "pages/api/robots.js", API_ROUTE, "another URL"),
        (NEXT, "app/robots.txt/route.js", API_ROUTE, "does not call the default export"),
        (package("astro"), "src/pages/robots.ts", ROUTE, "another URL"),
        (package("@tanstack/react-start"), "src/routes/api/robots[.]txt.ts", ROUTE, "another URL"),
        (SUBPATH, "docs/robots.txt", CLOSED_ADMIN, "under /project/"),
        (NEXT, "app/(site)/robots.ts", PROGRAM, "only in app/ itself"),
        (NEXT | {"app/page.tsx": ""}, "src/app/robots.ts", PROGRAM, "only in app/ itself"),
        (
            NEXT | {"next.config.js": "export default { basePath: '/docs' }"},
            "app/robots.ts",
            PROGRAM,
            "/docs/",
        ),
        (package("next", postbuild="next-sitemap"), "next-sitemap.config.mjs", SITEMAP, "this name"),
        (NEXT, "next-sitemap.config.js", f"module.exports = {{ {POLICIES} }}", "generateRobotsTxt"),
        (package("astro"), "src/robots.txt", CLOSED_ADMIN, "public/"),
        (package("@sveltejs/kit"), "public/robots.txt", CLOSED_ADMIN, "static/"),
        (package("nuxt"), "robots.txt", CLOSED_ADMIN, "public/"),
        (package("gatsby"), "src/robots.txt", CLOSED_ADMIN, "static/"),
        (package("@docusaurus/core"), "docs/robots.txt", CLOSED_ADMIN, "static/"),
        (package("vite") | {"index.html": ""}, "robots.txt", CLOSED_ADMIN, "public/"),
        (package("@angular/core") | {"angular.json": "{}"}, "src/robots.txt", CLOSED_ADMIN, "`assets`"),
        (angular(["src/robots.txt"], assets=["src/a.ico"]), "src/robots.txt", CLOSED_ADMIN, "`assets`"),
        (
            angular([{"glob": "**/*", "input": "public", "output": "a"}]),
            "public/robots.txt",
            CLOSED_ADMIN,
            "`assets`",
        ),
        ({"mkdocs.yml": "docs_dir: pages  # not docs_dir: docs"}, "docs/robots.txt", CLOSED_ADMIN, "pages/"),
        (NEXT, "app/robots.mjs", PROGRAM, "ignores a .mjs file"),
        ({"mkdocs.yml": "site_name: A"}, "robots.txt", CLOSED_ADMIN, "docs/"),
        (
            {"composer.json": '{"require": {"laravel/framework": "11"}}'},
            "robots.txt",
            CLOSED_ADMIN,
            "public/",
        ),
        (HUGO, "robots.txt", CLOSED_ADMIN, "static/"),
        (HUGO, "layouts/robots.txt", CLOSED_ADMIN, "hugo.toml does not enable it"),
        ({"hugo.toml": "[params]\nenableRobotsTXT = true"}, "layouts/robots.txt", CLOSED_ADMIN, "not enable"),
        (JEKYLL, "robots.txt", PAGE.format("published: false"), "published: false"),
        ({"_config.yml": "exclude: [robots.txt]"}, "robots.txt", CLOSED_ADMIN, "`exclude`"),
        (DEFAULT_LAYOUT | HTML, "robots.txt", PAGE.format("a: 1"), 'the layout "default"'),
        (ELEVENTY, "src/robots.txt", CLOSED_ADMIN, "copies no file"),
        (ELEVENTY, "robots.txt.njk", CLOSED_ADMIN, "robots.txt/index.html"),
    ],
)
def test_a_file_that_is_not_served_meets_no_expectation(project, site, name, text, reason):
    ((path, message),) = found(project.lay(site | {name: text}), "file-not-served")
    assert (path == name or path in message) and reason in message
    assert project.run(EXPECT).code == 1


@pytest.mark.parametrize(
    ("site", "name", "text"),
    [
        ({}, "src/robots.txt", CLOSED_ADMIN),
        (NEXT, "src/app/robots.ts", PROGRAM),
        (package("next", build="cp robots.txt public"), "robots.txt", CLOSED_ADMIN),
        (NEXT | {"next.config.js": "// basePath: '/docs',"}, "public/robots.txt", CLOSED_ADMIN),
        (
            package("astro") | {"astro.config.mjs": "export default { publicDir: 'static' }"},
            "static/robots.txt",
            CLOSED_ADMIN,
        ),
        (package("nuxt", version="^2.15"), "static/robots.txt", CLOSED_ADMIN),
        (
            angular(["src/robots.txt"]),
            "src/robots.txt",
            CLOSED_ADMIN,
        ),
        (angular([{"glob": "**/*", "input": "public"}]), "public/robots.txt", CLOSED_ADMIN),
        ({"mkdocs.yml": "a: !!python/name:b.c\nd: !ENV [E, f]"}, "docs/robots.txt", CLOSED_ADMIN),
        ({"mkdocs.yml": "INHERIT: a.yml", "a.yml": "docs_dir: ."}, "robots.txt", CLOSED_ADMIN),
        ({"composer.json": '{"suggest": {"laravel/framework": "11"}}'}, "robots.txt", CLOSED_ADMIN),
        ({"config/_default/hugo.yaml": "enablerobotstxt: true"}, "layouts/robots.txt", CLOSED_ADMIN),
        (
            HUGO | {"config/production/hugo.toml": "enableRobotsTXT = true"},
            "layouts/robots.txt",
            CLOSED_ADMIN,
        ),
        ({"hugo.toml": "staticDir = '.'"}, "robots.txt", CLOSED_ADMIN),
        ({"hugo.toml": "enableRobotsTXT = true\ntheme = 't'"}, "themes/t/layouts/robots.txt", CLOSED_ADMIN),
        (DEFAULT_LAYOUT | HTML, "robots.txt", PAGE.format("layout: null")),
        (DEFAULT_LAYOUT | HTML, "robots.txt", CLOSED_ADMIN),
        (
            ELEVENTY | {".eleventy.js": "module.exports = (c) => { c.addPassthroughCopy('robots.txt') }"},
            "robots.txt",
            CLOSED_ADMIN,
        ),
    ],
)
def test_nothing_is_claimed_without_firm_evidence(project, site, name, text):
    assert found(project.lay(site | {name: text}), "file-not-served") == []
    assert project.run(EXPECT).code == 0


@pytest.mark.parametrize(
    ("site", "winner", "loser"),
    [
        (NEXT, "public/robots.txt", "app/robots.ts"),
        (NEXT, "app/robots.txt", "app/robots.ts"),
        (
            NEXT | {"next.config.js": "export default { output: 'export' }"},
            "app/robots.ts",
            "public/robots.txt",
        ),
        (package("next", postbuild="next-sitemap"), "next-sitemap.config.js", "public/robots.txt"),
        (package("next", postbuild="next-sitemap"), "next-sitemap.config.js", "app/robots.ts"),
        (package("astro"), "src/pages/robots.txt.ts", "public/robots.txt"),
        (package("astro", version="^6.0.0"), "public/robots.txt", "src/pages/robots.txt.ts"),
        (package("@sveltejs/kit"), "static/robots.txt", "src/routes/robots.txt/+server.ts"),
        (package("nuxt"), "public/robots.txt", "server/routes/robots.txt.ts"),
        ({"config/routes.rb": ""}, "public/robots.txt", "app/views/robots.text.erb"),
        ({"artisan": ""}, "public/robots.txt", "resources/views/robots.blade.php"),
        (ENABLED, "layouts/robots.txt", "static/robots.txt"),
        (JEKYLL, "robots.txt", "robots.txt.liquid"),
    ],
)
def test_an_expectation_is_judged_on_the_source_that_wins(project, site, winner, loser):
    def text(name):
        programs = {"app/robots.ts": PROGRAM, "next-sitemap.config.js": SITEMAP}
        page = PAGE.format("permalink: /robots.txt") if name.endswith(".liquid") else CLOSED_ADMIN
        return programs.get(name, ROUTE if name.endswith(".ts") else page)

    project.lay(site | {winner: text(winner), loser: text(loser).replace("/admin", "/other")})
    ((path, message),) = found(project, "competing-sources")
    assert path == loser and winner in message
    assert project.run(EXPECT).code == 0
    findings = project.findings("--expect=/other must be blocked for *")
    assert [path for path, _, rule in findings if rule == "expectation-failed"] == [winner]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (
            package("@sveltejs/kit")
            | {
                "static/robots.txt": OPEN,
                "src/routes/robots.txt/+server.ts": ROUTE + "export const prerender = true",
            },
            "the build fails",
        ),
        (
            package("gatsby", "gatsby-plugin-robots-txt", version="1")
            | {
                "static/robots.txt": OPEN,
                "gatsby-config.js": "module.exports = { plugins: ['gatsby-plugin-robots-txt'] }",
            },
            "gatsby-config.js uses gatsby-plugin-robots-txt, whose robots.txt replaces any other",
        ),
        (NEXT | {"app/robots.ts": PROGRAM, "app/robots.txt/route.ts": ROUTE}, "both are checked"),
    ],
)
def test_other_contests(project, files, reason):
    ((_, message),) = found(project.lay(files), "competing-sources")
    assert reason in message


def test_a_replaced_theme_template_is_no_rival(project):
    project.lay({"hugo.toml": "enableRobotsTXT = true\ntheme = 't'", "layouts/robots.txt": CLOSED_ADMIN})
    assert project.lay({"themes/t/layouts/robots.txt": OPEN}).findings(EXPECT) == []


def test_what_next_sitemap_wrote_is_no_rival(project):
    project.lay(package("next", postbuild="next-sitemap") | {"next-sitemap.config.js": SITEMAP})
    project.write("public/robots.txt", project.run("show").out)
    assert (found(project, "competing-sources"), project.run(EXPECT).code) == ([], 0)


@pytest.mark.parametrize(
    ("site", "name", "advice"),
    [
        (JEKYLL, "robots.txt", "start it with two lines of `---`"),
        (HUGO, "static/robots.txt", "write the values out"),
        (NEXT, "public/robots.txt", "write the values out"),
    ],
)
def test_the_tags_of_a_copied_file_are_literal_text(project, site, name, advice):
    text = "User-agent: *\n{% if false %}\nDisallow: /admin\n{% endif %}\n"
    (finding,) = project.lay(site | {name: text}).run("--format=json", EXPECT).json["findings"]
    assert (finding["line"], finding["rule"], finding["severity"]) == (2, "unrendered-template", "warning")
    assert advice in finding["help"]
    assert project.run("show").out == text


def test_built_output_answers_for_a_source_that_is_undecided(project):
    project.lay(NEXT | {"app/robots.ts": "export default () => fetchRules()\n"})
    assert (project.findings(EXPECT)[-1][2], project.run(EXPECT).code) == ("expectation-undecided", 1)
    result = project.lay({"out/robots.txt": CLOSED_ADMIN}).run("--format=json", EXPECT)
    assert (result.code, {each["severity"] for each in result.json["findings"]}) == (0, {"notice"})


def test_built_output_answers_for_a_file_that_is_not_served(project):
    project.lay(NEXT | {"robots.txt": OPEN, "out/robots.txt": CLOSED_ADMIN})
    assert project.findings(EXPECT) == [("robots.txt", 1, "file-not-served")]


def react_app(homepage):
    scripts = {"build": "react-scripts build"}
    return {
        "package.json": json.dumps(
            {"dependencies": {"react-scripts": "5"}, "scripts": scripts, "homepage": homepage}
        )
    }


IMAGE = "FROM node AS build\nCOPY . .\nFROM node\nCOPY --from=build /app/.next/standalone ./\n"
COPY_PUBLIC = "COPY --from=build /app/public ./public\n"


@pytest.mark.parametrize(
    ("site", "cause"),
    [
        (react_app("https://a.github.io/app"), "package.json puts the site under /app/"),
        (react_app("https://a.github.io/app") | {".env.production": "PUBLIC_URL=/"}, ""),
        (react_app("https://github.com/a/app#readme"), ""),
        (react_app("https://a.com/"), ""),
        (react_app("./"), ""),
        (NEXT | {"Dockerfile": f"{IMAGE}# {COPY_PUBLIC}"}, "leaves out public/"),
        (NEXT | {"Dockerfile": IMAGE + COPY_PUBLIC}, ""),
        (NEXT | {"Dockerfile": IMAGE + "COPY --from=build /app ./\n"}, ""),
        (NEXT | {"src/pages/robots.tsx": "export default () => <pre>User-agent: *</pre>"}, ""),
        (
            NEXT | {"pages/api/robots.js": "export default () => fetch(a, { headers: { 'User-Agent': b } })"},
            "",
        ),
        (NEXT | SUBPATH, ""),
    ],
)
def test_what_keeps_the_public_folder_from_the_root(project, site, cause):
    result = project.lay(site | {"public/robots.txt": CLOSED_ADMIN}).run(EXPECT)
    assert result.code == bool(cause) and cause in result.out, result


def test_read_the_docs_serves_the_file_at_the_root(project):
    project.lay(SUBPATH | {".readthedocs.yaml": "", "docs/robots.txt": CLOSED_ADMIN})
    assert project.run(EXPECT).code == 0


@pytest.mark.parametrize(
    ("options", "padding", "cause"),
    [
        ("robots: { enabled: false }", 0, "turns off @nuxtjs/robots"),
        ("app: { baseURL: '/shop/' }", 0, "`app.baseURL` in nuxt.config.ts"),
        ("", 1 << 20, "1 MiB"),
    ],
)
def test_a_plugin_that_gives_no_text_is_named(project, options, padding, cause):
    config = f"export default defineNuxtConfig({{ modules: ['@nuxtjs/robots'], {options} }})" + "\n" * padding
    result = project.lay(package("nuxt", "@nuxtjs/robots", version="4.1.0") | {"nuxt.config.ts": config}).run(
        EXPECT
    )
    assert result.code == 1 and cause in result.out, result
