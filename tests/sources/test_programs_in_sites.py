"""What a program's site says about it: the handlers that its framework takes, and the variables that it sets."""

import json

import pytest

from tests.support import CLOSED_ADMIN

EXPECT = "--expect=/admin must be blocked for *"
RESPONSE, TEXT, BODY = "new Response(TEXT)", "TEXT", "({ body: TEXT })"
ROUTES = {
    "@sveltejs/kit": "src/routes/robots.txt/+server.js",
    "next": "app/robots.txt/route.ts",
    "astro": "src/pages/robots.txt.ts",
    "nuxt": "server/routes/robots.txt.ts",
    "@remix-run/react": "app/routes/robots[.]txt.ts",
    "@react-router/dev": "app/routes/robots[.]txt.ts",
}
NEXT = {"package.json": '{"dependencies": {"next": "15"}}'}
PROGRAM = "export default () => ({ rules: { disallow: process.env.OPEN === '1' ? '/a' : '/admin' } })"
SETTING = "[environments.production]\nOPEN = '0'\n"
CONFIG_ENV = {"next.config.js": "module.exports = { env: { OPEN: '1' } }"}


def handler(name, result):
    return (
        f"export default () => {result}\n" if name == "default" else f"export const {name} = () => {result}\n"
    )


def lay_route(project, package, version, code, name=""):
    manifest = json.dumps({"dependencies": {package: version}})
    route = f"const TEXT = `{CLOSED_ADMIN}`\n{code}"
    return project.lay({"package.json": manifest, name or ROUTES[package]: route})


def assert_undecided(project, reason, expect=EXPECT):
    """With no reason, it must hold."""
    findings = project.run("--format=json", expect).json["findings"]
    about_it = [finding for finding in findings if finding["rule"].startswith("expectation-")]
    assert [finding["rule"] for finding in about_it] == (["expectation-undecided"] if reason else [])
    assert all(reason in finding["message"] for finding in about_it)


@pytest.mark.parametrize(
    ("package", "version", "code", "reason"),
    [
        ("@sveltejs/kit", "2", handler("GET", RESPONSE), ""),
        ("@sveltejs/kit", "2", handler("GET", BODY), "not return a Response"),
        ("@sveltejs/kit", "catalog:", handler("GET", TEXT), "not return a Response"),
        ("@sveltejs/kit", "2", handler("get", RESPONSE), "no export `GET`"),
        ("@sveltejs/kit", "2", handler("GET", RESPONSE) + handler("get", RESPONSE), "also exports `get`"),
        ("next", "15", handler("GET", RESPONSE), ""),
        ("next", "15", handler("GET", TEXT), "not return a Response"),
        ("next", "15", handler("GET", f"process.env.A ? {TEXT} : {RESPONSE}"), "cannot be decided"),
        ("next", "15", handler("POST", RESPONSE), "no export `GET`"),
        ("astro", "^2.10.0", handler("get", BODY), ""),
        ("astro", "^3.6.5", handler("get", BODY), ""),
        ("astro", "latest", handler("GET", BODY), "not return a Response"),
        ("astro", "5", handler("ALL", RESPONSE), ""),
        ("nuxt", "3", f"export default defineEventHandler(() => {TEXT})", ""),
        ("nuxt", "3", f"export default defineEventHandler(() => {BODY})", "not return a Response"),
        ("nuxt", "3", handler("GET", RESPONSE), "no export `default`"),
        ("@remix-run/react", "2", handler("loader", RESPONSE), ""),
        ("@remix-run/react", "2", handler("loader", TEXT), "not return a Response"),
        ("@react-router/dev", "7", handler("loader", TEXT), ""),
        ("@react-router/dev", "7", handler("loader", RESPONSE) + handler("default", "null"), "`default`"),
    ],
)
def test_a_handler_that_the_framework_refuses_is_undecided(project, package, version, code, reason):
    assert_undecided(lay_route(project, package, version, code), reason)


@pytest.mark.parametrize(("version", "code"), [("next", 0), ("1.0.0-next.350", 0), ("^1.0.0", 1)])
def test_sveltekit_once_took_other_handlers(project, version, code):
    lay_route(project, "@sveltejs/kit", version, handler("get", BODY), "src/routes/robots.txt.js")
    assert project.run(EXPECT).code == code


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (CONFIG_ENV, '[environments.production] says OPEN = "0", but `env` in next.config.js says "1"'),
        ({".env.production": "OPEN=1\n"}, 'says OPEN = "0", but .env.production says "1"'),
        ({".env.production": 'OPEN=0\r\nexport OPEN = "1"  # for now\r\n'}, ".env.production"),
        ({".env.production": "OPEN=\r\n"}, ""),
        ({".env.production": "OPEN='0' # OPEN=1\n"}, ""),
        ({".env.production": "OPEN=$OTHER\n"}, ""),
        ({".env.production": "UNUSED=1\n", "robots-lint.toml": SETTING + "UNUSED = '0'"}, ""),
        ({"next.config.js": "module.exports = { env: { OPEN: process.env.OPEN } }"}, ""),
        (
            CONFIG_ENV | {"app/robots.ts": "export { default } from '../lib/a'", "lib/a.ts": PROGRAM},
            "next.config.js",
        ),
    ],
)
def test_the_config_does_not_overrule_the_site(project, files, reason):
    project.lay(NEXT | {"app/robots.ts": PROGRAM, "robots-lint.toml": SETTING} | files)
    assert_undecided(project, reason)


@pytest.mark.parametrize(("files", "reason"), [(CONFIG_ENV, "staging"), ({".env.production": "OPEN=1"}, "")])
def test_only_the_next_js_config_speaks_for_staging(project, files, reason):
    project.lay(
        NEXT | {"app/robots.ts": PROGRAM, "robots-lint.toml": SETTING.replace("production", "staging")}
    )
    assert_undecided(project.lay(files), reason, f"{EXPECT} in staging")


def test_the_config_does_not_overrule_the_base_path_of_the_site(project):
    project.lay(NEXT | {"public/robots.txt": CLOSED_ADMIN, ".env.production": "BASE=/docs"})
    project.write("next.config.js", "module.exports = { basePath: process.env.BASE }")
    project.write("robots-lint.toml", "[environments.production]\nBASE = ''")
    assert_undecided(project, '.env.production says "/docs"')


def test_an_imported_redirect_counts(project):
    project.lay(NEXT | {"public/robots.txt": CLOSED_ADMIN, "lib/b.json": '[{"source": "/robots.txt"}]'})
    project.write("lib/a.js", "module.exports = async () => require('./b.json')")
    project.write("next.config.js", "module.exports = { redirects: require('./lib/a') }")
    assert_undecided(project, "a redirect in next.config.js")
