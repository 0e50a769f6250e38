"""Mistakes that look like a working switch, and that close production or unserve the file."""

import pytest

from tests.support import CLOSED_ADMIN, EXPECT_ADMIN

OPEN_BLOG = "--expect=/blog/* must be allowed for Googlebot"
NEXT = {"package.json": '{"dependencies": {"next": "16"}}'}
HUGO = {"hugo.toml": "enableRobotsTXT = true\ntheme = 'a'\n"}
JEKYLL = {"_config.yml": "title: A\n"}
ROUTE = f"export const GET = () => new Response(`{CLOSED_ADMIN}`)\n"


def program(test, head=""):
    return NEXT | {
        "app/robots.ts": f"{head}\nexport default async () => ({{ rules: {{ disallow: {test} ? '/a' : '/' }} }})"
    }


def hugo(test):
    return HUGO | {
        "layouts/robots.txt": f"User-agent: *\n{{{{ if {test} }}}}\n{{{{ else }}}}Disallow: /{{{{ end }}}}\n"
    }


def jekyll(test, head=""):
    return JEKYLL | {
        "robots.txt": f"---\n---\n{head}User-agent: *\n{{% unless {test} %}}Disallow: /{{% endunless %}}\n"
    }


def erb(test):
    return {"robots.txt.erb": f"User-agent: *\n<% unless {test} %>\nDisallow: /\n<% end %>\n"}


def status(project, files, *argv):
    return project.lay(files).run("--format=json", OPEN_BLOG, *argv).json["expectations"][0]["status"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (program("process.env.VERCEL_ENV === 'prod'"), "failed"),
        (program("process.env.NODE_ENV === 'Production'"), "failed"),
        (program("process.env.APP_ENV === 'prod'"), "passed"),
        (program("process.env.VERCEL_ENV?.toUpperCase() === 'production'"), "undecided"),
        (program("process.env === 'production'"), "undecided"),
        (program("process.env.IS_PRODUCTION === true"), "failed"),
        (program("(process.env.IS_PRODUCTION ?? false)"), "passed"),
        (program("!closed()", "const closed = async () => false"), "failed"),
        (program("!(await closed())", "const closed = async () => false"), "passed"),
        (
            program("process.env.APP_ENV === 'production'") | {".env.production": 'APP_ENV="staging"\r\n'},
            "failed",
        ),
        (program("process.env.APP_ENV === 'production'") | {".env": "APP_ENV=dev\n"}, "undecided"),
        (
            program("!list.length", "import { list } from './list'; import './more'")
            | {
                "app/list.ts": "export const list = []",
                "app/more.ts": "import { list } from './list'; list.push(1)",
            },
            "failed",
        ),
        (hugo('eq hugo.Environment "production"'), "passed"),
        (hugo('eq hugo.Environment "prod"'), "undecided"),
        (hugo('eq .Site.Params.env "production"'), "undecided"),
        (hugo(".Site.IsProduction"), "undecided"),
        (jekyll('jekyll.environment == "production"'), "passed"),
        (jekyll('site.environment == "production"'), "undecided"),
        (jekyll("live", '{% assign live = jekyll.environment == "production" %}'), "undecided"),
        (erb("Rails.env == :production"), "failed"),
        (erb("environment == :production"), "passed"),
        (erb("Rails.env.prod?"), "undecided"),
        (program("process.env.VERCEL_EVN === 'production'"), "undecided"),
        (program("process.VERCEL_ENV === 'production'"), "undecided"),
        (program("isProduction"), "undecided"),
        (
            program("isProd", "import { isProd } from './site'") | {"app/site.ts": "export const live = 1"},
            "undecided",
        ),
        (program("a && b", "const a = 1\rconst b = 2\r"), "passed"),
        (jekyll('jekyll.env == "production"'), "failed"),
    ],
)
def test_a_condition_is_read_as_the_engine_reads_it(project, files, expected):
    assert status(project, files) == expected


def test_hugo_takes_each_environments_own_parameters(project):
    files = hugo("not site.Params.noindex") | {"config/staging/params.toml": "noindex = true"}
    for value, code in (("false", 0), ("true", 1)):
        project.lay(files | {"hugo.toml": f"enableRobotsTXT = true\nparams.noindex = {value}"})
        assert project.run(OPEN_BLOG, "--expect=/* must be blocked for * in staging").code == code


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (NEXT | {"app/api/robots.txt/route.ts": ROUTE}, "another URL"),
        (NEXT | {"app/api/robots.txt/route.ts": ROUTE, "middleware.ts": ""}, None),
        (
            {"package.json": '{"dependencies": {"astro": "5"}}', "src/pages/seo/robots.txt.ts": ROUTE},
            "another URL",
        ),
        (
            {"package.json": '{"dependencies": {"@sveltejs/kit": "1"}}', "src/routes/robots.txt.ts": ROUTE},
            "+server",
        ),
        (
            program("true") | {"next.config.js": 'module.exports = { pageExtensions: ["page.ts"] }'},
            'lacks "ts"',
        ),
        (program("true") | {"next.config.js": 'module.exports = { pageExtensions: ["ts", "mdx"] }'}, None),
        (
            hugo("true") | {"config/production/hugo.toml": "enableRobotsTXT = false"},
            "production/hugo.toml does not",
        ),
        (
            hugo("true") | {"hugo.toml": "title = 'A'", "config/staging/params.toml": "robots = 1"},
            "does not enable",
        ),
        (
            hugo("true") | {"hugo.toml": "enableRobotsTXT = true\ndisableKinds = ['robotsTXT']"},
            "disableKinds",
        ),
        (JEKYLL | {"robots.txt": "---\npermalink: /robots/\n---\n" + CLOSED_ADMIN}, "permalink"),
        (hugo("true") | {"config/production/hugo.toml": "baseURL = 'https://a.com/docs/'"}, "under /docs/"),
        (jekyll("true") | {"_config.yml": "exclude: ['*.txt']"}, "`exclude`"),
    ],
)
def test_a_source_that_does_not_reach_the_root(project, files, reason):
    found = project.lay(files).run("show", "--format=json").json["sources"][0]["not_served"]
    assert reason in found if reason else found is None


@pytest.mark.parametrize("argv", ["--pre-commit", "--base=HEAD"])
def test_a_change_cannot_hide_behind_another_file(repo, argv):
    repo.lay(program("true") | {"docs/robots.txt": CLOSED_ADMIN}).commit()
    repo.lay(program("process.env.INDEX")).git("add", "-A")
    assert "expectation-undecided" in repo.run(argv, OPEN_BLOG).out
    repo.commit()
    assert "expectation-undecided" in repo.run(argv, OPEN_BLOG).out


def test_hugo_must_enable_the_template_in_staging_too(project):
    project.lay(hugo("hugo.IsProduction") | {"config/staging/hugo.toml": "enableRobotsTXT = false"})
    assert project.run(OPEN_BLOG).code == 0
    assert "does not enable it in staging" in project.run("--expect=/ must be blocked for * in staging").out


def test_on_vercel_staging_is_preview(project):
    project.lay(program("process.env.VERCEL_ENV !== 'preview'"))
    assert project.run(OPEN_BLOG, "--expect=/* must be blocked for * in staging").code == 0


def test_a_themes_expectations_pass_to_the_template_that_overrides_it(repo):
    theme = "themes/a/layouts/robots.txt"
    config = f"expect = [{{files = '{theme}', agent = '*', blocked = '/admin'}}]"
    repo.lay(HUGO | {theme: CLOSED_ADMIN, "robots-lint.toml": config}).commit()
    repo.lay({"layouts/robots.txt": CLOSED_ADMIN})
    assert repo.findings("--base=HEAD") == []
    repo.write("layouts/robots.txt", "User-agent: *\nAllow: /\n")
    assert repo.findings() == [("layouts/robots.txt", 2, "expectation-failed")]


def test_the_hook_sees_a_folder_that_takes_the_sources_place(repo):
    repo.lay(
        NEXT | {"src/app/robots.ts": program("true")["app/robots.ts"], "robots-lint.toml": EXPECT_ADMIN}
    ).commit()
    repo.lay({"app/page.tsx": ""}).git("add", "-A")
    assert "only in app/ itself" in repo.run("--pre-commit").out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("export const robots = () => ({ rules: { userAgent: '*' } })", "exports no function"),
        (ROUTE.encode("utf-16"), "cannot be parsed"),
    ],
)
def test_a_program_that_cannot_be_built_is_still_found(project, content, cause):
    assert cause in project.lay(NEXT | {"app/robots.ts": content}).run().out


def test_an_import_that_cannot_be_read_is_named(project):
    project.write(
        "app/robots.ts", "import { P } from './gone'\nexport default () => ({ rules: { disallow: P } })"
    )
    assert project.variants()[0]["undecided"].endswith('"./gone", which is missing')


def test_next_sitemaps_own_lines_get_no_finding(project):
    options = "robotsTxtOptions: { additionalSitemaps: ['https://a.com/sitemap.xml'] }"
    config = f"module.exports = {{ siteUrl: 'https://a.com', generateRobotsTxt: true, {options} }}"
    assert project.lay({"next-sitemap.config.js": config}).findings() == []


def test_a_staging_file_answers_for_a_program_without_a_switch(project):
    project.lay(program("true") | {"public/robots.staging.txt": "User-agent: *\nDisallow: /\n"})
    assert project.run(f"{OPEN_BLOG} in production", "--expect=/* must be blocked for * in staging").code == 0


def test_a_source_that_takes_a_named_files_place_is_pointed_out(project):
    project.lay(
        program("true")
        | {"robots-lint.toml": "expect = [{files = 'public/robots.txt', agent = '*', allowed = '/'}]"}
    )
    assert "if app/robots.ts replaces it" in project.run().out


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        (
            "robots.txt.ejs",
            "<%\n const a = '/a'; // b\n\n if (a) {\n%>\nDisallow: <%- a %>\n<% } %>",
            "Disallow: /a",
        ),
        (
            "robots.txt.erb",
            "<% a = '/a'\n if a then b = 'b'; end %>\nDisallow: <%= \"#{a}/#{b}\" %>",
            "Disallow: /a/b",
        ),
        ("robots.txt.j2", "Disallow: {{ true | ternary('/a', '/b') }}", "Disallow: /a"),
    ],
)
def test_tags_with_several_statements_or_values(project, name, text, line):
    (variant,) = project.lay({name: "User-agent: *\n" + text}).variants()
    assert (variant["undecided"], line in variant["text"].splitlines()) == (None, True)


def test_code_that_is_not_followed_is_no_syntax_error(project):
    project.write("robots.txt.ejs", "User-agent: *\n<% if (a) { b(); %>\nDisallow: /\n<% } %>")
    assert [rule for _, _, rule in project.findings()] == ["template-syntax"]


def test_the_loop_is_named_where_several_engines_may_render_it(project):
    project.write("robots.txt.j2", "{% for bot in bots %}\nUser-agent: {{ bot }}\nDisallow: /\n{% endfor %}")
    assert project.variants()[0]["undecided"] == "`bots` is not known without running it"


def test_a_branch_is_named_without_needless_conditions(project):
    assert project.lay(program("(a || b)", "declare const a, b")).variants()[0]["when"] == "a || b"
