"""The plugins that write robots.txt. benchmarks/differential/plugins.py compares their texts with the real ones."""

import json

import pytest

from tests.support import CLOSED_ADMIN, EXPECT_ADMIN

HOLDS, FAILS, UNDECIDED = None, "expectation-failed", "expectation-undecided"
BLOCKED = "/admin must be blocked for Googlebot"
ADMIN = "[{ userAgent: '*', disallow: '/admin' }]"
ENDPOINT = "export const GET = () => new Response('User-agent: *\\nAllow: /')"
SITEMAP = "import Sitemap from 'vite-plugin-sitemap'\n"
NUXT_ROBOTS = "@nuxtjs/robots"


def package(versions):
    return {"package.json": json.dumps({"dependencies": versions})}


def vite(plugins, rest="", version="^0.8.2", before=""):
    config = f"{SITEMAP}{before}\nexport default {{\n  plugins: {plugins},\n{rest} }}\n"
    files = {"vite.config.ts": config, "index.html": "", "public/robots.txt": CLOSED_ADMIN}
    return package({"vite": "7", "vite-plugin-sitemap": version}) | files


def astro(options, rest="site: 'https://a.com',", version="^1.0.0"):
    config = f"import robots from 'astro-robots-txt'\nexport default {{ {rest} integrations: [robots({options})] }}"
    return package({"astro": "5", "astro-robots-txt": version}) | {"astro.config.mjs": config}


def gatsby(options, version="^1.8.0"):
    entry = f"{{ resolve: 'gatsby-plugin-robots-txt', options: {{ {options} }} }}"
    config = (
        f"module.exports = {{ siteMetadata: {{ siteUrl: 'https://a.com' }}, plugins: ['other', {entry}] }}"
    )
    files = {"gatsby-config.js": config, "static/robots.txt": CLOSED_ADMIN}
    return package({"gatsby": "5", "gatsby-plugin-robots-txt": version}) | files


def nuxt(config="", version="^6.2.4", module=NUXT_ROBOTS, others=""):
    text = f"export default defineNuxtConfig({{\n  modules: ['{module}', {others}],\n  {config}\n}})\n"
    return package({"nuxt": "4", module: version}) | {"nuxt.config.ts": text}


def outcome(project, files, sentence=BLOCKED):
    found = project.lay(files).findings("--expect", sentence)
    return next((rule for _, _, rule in found if rule in (FAILS, UNDECIDED)), HOLDS)


def served(project, files):
    result = project.lay(files).run("show", "--environment=production")
    assert result.code == 0, result.err
    return result.out


def test_a_plugin_that_overwrites_the_public_file(project):
    files = vite("[\n    Sitemap({ hostname: 'https://a.com' }),\n  ]") | {"robots-lint.toml": EXPECT_ADMIN}
    project.git("init", "-q")
    project.lay(files | {"vite.config.ts": "export default {}"}).commit()
    project.stage(files)
    assert ("vite.config.ts", 5, FAILS) in project.findings()
    assert ("vite.config.ts", 5, FAILS) in project.findings("--pre-commit")
    assert 'add robots: [{ userAgent: "*", disallow: "/admin" }] to' in project.run().out
    assert project.run("show").out == "User-agent: *\nAllow: /\n\nSitemap: https://a.com/sitemap.xml"


def test_a_plugin_that_writes_beside_the_build(project):
    project.lay(vite(f"[Sitemap({{ robots: {ADMIN} }})]")).lay({"public/robots.txt": None})
    package_json = json.loads(project.read("package.json")) | {
        "scripts": {"build": "vite build --outDir out"}
    }
    assert 'add outDir: "out"' in project.lay({"package.json": json.dumps(package_json)}).run().out


def test_nuxt_puts_productions_lists_last(project):
    files = nuxt("$production: { robots: { disallow: ['/b'] } }, robots: { disallow: ['/a'] }")
    assert "Disallow: /a\nDisallow: /b" in served(project, files)


def test_the_guard_stops_the_commit_that_adds_the_plugin(project):
    files = vite("[Sitemap({ hostname: 'https://a.com' })]") | {
        "public/robots.txt": CLOSED_ADMIN + "Disallow: /cart\nDisallow: /search\n"
    }
    project.git("init", "-q")
    project.lay(files | {"vite.config.ts": "export default {}"}).commit()
    assert any(error.startswith("risky-change") for error in project.stage(files).stops())


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (vite("[Sitemap()]"), FAILS),
        (vite("[[react(), [Sitemap()]], false]", before="import react from 'react'"), FAILS),
        (vite("[Sitemap(), process.env.A && other(), ...more()].filter(Boolean)"), FAILS),
        (vite("[process.env.NODE_ENV === 'production' && Sitemap()]"), FAILS),
        (vite("[process.env.NODE_ENV === 'development' && Sitemap()]"), HOLDS),
        (vite("[process.env.MAP && Sitemap()]"), UNDECIDED),
        (
            vite("list", before="const list = []\nif (process.env.A) list.push(1)\nlist.push(Sitemap())"),
            FAILS,
        ),
        (vite("[wrap(Sitemap())]", before="import wrap from 'wrap'"), UNDECIDED),
        (vite("[{ ...Sitemap(), apply: 'build' }]"), UNDECIDED),
        (vite("[Sitemap(), Sitemap({})]"), UNDECIDED),
        (vite("[/* Sitemap() */ react()]", before="import react from 'react'"), HOLDS),
        (vite("[Sitemap({ generateRobotsTxt: undefined })]"), HOLDS),
        (vite(f"[Sitemap({{ robots: {ADMIN} }})]"), HOLDS),
        (vite("[Sitemap({ robots: [{ userAgent: '*', disallow: process.env.A }] })]"), UNDECIDED),
        (vite("[Sitemap({ robots: [rule()] })]"), UNDECIDED),
        (vite("[Sitemap({ robots: { userAgent: '*', disallow: '/admin' } })]"), UNDECIDED),
        (vite("[Sitemap(options())]"), UNDECIDED),
        (vite("[Sitemap('x')]"), UNDECIDED),
        (vite("[Sitemap({ outDir: 'other' })]"), HOLDS),
        (vite("[Sitemap({ outDir: './out/' })]", "build: { outDir: 'out' }"), FAILS),
        (vite("[]", "build: { rollupOptions: { plugins: [Sitemap()] } }"), UNDECIDED),
        (vite("[Sitemap()]") | {"vite.config.ts": "export default {}", "vite.live.ts": SITEMAP}, UNDECIDED),
        (astro("", "") | {"netlify.toml": '[build]\ncommand = "astro build --site $URL"'}, UNDECIDED),
        (vite("[Sitemap()]", version="^1.0.0"), UNDECIDED),
        (vite("[Sitemap()]", version="latest"), UNDECIDED),
        (vite("[Sitemap()]", version="latest") | {"bun.lock": '["vite-plugin-sitemap@0.7.1", ""]'}, FAILS),
        (vite("[Sitemap()]") | {"vite.config.ts": SITEMAP + "export default {"}, UNDECIDED),
        (
            vite("[]")
            | {
                "vite.config.ts": "import plugins from './plugins'\nexport default { plugins }",
                "plugins.ts": SITEMAP
                + "export default [Sitemap({ robots: [{ userAgent: '*', allow: '/' }] })]",
            },
            FAILS,
        ),
        (
            vite("[Sitemap({ outDir: 'build/client' })]")
            | package({"@react-router/dev": "7", "vite-plugin-sitemap": "0.8.2"}),
            FAILS,
        ),
        (
            vite("[Sitemap()]") | package({"laravel": "1", "vite-plugin-sitemap": "0.8.2"}) | {"artisan": ""},
            UNDECIDED,
        ),
        (astro(f"{{ policy: {ADMIN} }}"), HOLDS),
        (astro("") | {"public/robots.txt": CLOSED_ADMIN}, FAILS),
        (astro("", "site: process.env.URL,") | {"public/robots.txt": CLOSED_ADMIN}, UNDECIDED),
        (astro(f"{{ policy: {ADMIN} }}", "site: process.env.URL || 'https://a.com',"), HOLDS),
        (astro(f"{{ policy: {ADMIN}, sitemap: `${{process.env.URL}}/a.xml` }}"), UNDECIDED),
        (astro(f"{{ policy: {ADMIN}, transform: text => text.replace('admin', 'other') }}"), FAILS),
        (astro(f"{{ policy: {ADMIN}, transform() {{}} }}"), UNDECIDED),
        (astro("{ policy: policies() }"), UNDECIDED),
        (astro(f"{{ policy: {ADMIN} }}", version="^0.4.1") | {"robots-txt.config.mjs": ""}, UNDECIDED),
        (astro(f"{{ policy: {ADMIN} }}", version="^2.0.0"), UNDECIDED),
        (gatsby(""), FAILS),
        (gatsby("output: '/other.txt'"), HOLDS),
        (gatsby(f"env: {{ development: {{ policy: {ADMIN} }} }}"), HOLDS),
        (gatsby(f"env: {{ development: {{ policy: {ADMIN} }}, production: {{}} }}"), FAILS),
        (
            gatsby(f"resolveEnv: () => process.env.CONTEXT, env: {{ production: {{ policy: {ADMIN} }} }}"),
            HOLDS,
        ),
        (gatsby(f"resolveEnv: () => process.env.BRAND, env: {{ shop: {{ policy: {ADMIN} }} }}"), UNDECIDED),
        (gatsby(f"resolveEnv: () => 'shop', env: {{ shop: {{ policy: {ADMIN} }} }}"), HOLDS),
        (
            gatsby(f"env: {{ production: {{ policy: {ADMIN} }}, qa: {{}} }}")
            | {
                "netlify.toml": "[build]\ncommand = 'gatsby build'\n[build.environment]\nGATSBY_ACTIVE_ENV = 'qa'"
            },
            FAILS,
        ),
        (gatsby("") | {"robots-txt.config.js": f"module.exports = {{ policy: {ADMIN} }}"}, HOLDS),
        (gatsby("configFile: 'a.js'") | {"a.js": f"module.exports = {{ policy: {ADMIN} }}"}, HOLDS),
        (gatsby(f"policy: {ADMIN}") | {".robots-txtrc": ""}, UNDECIDED),
        (gatsby(f"policy: {ADMIN}, host: null"), UNDECIDED),
        (gatsby("policy: [{ disallow: '/admin' }]"), UNDECIDED),
        (gatsby("policy: { userAgent: '*', disallow: '/admin' }"), UNDECIDED),
        (nuxt("robots: { disallow: '/admin' }", others="process.env.A && 'x', ...more()"), HOLDS),
        (nuxt("robots: { disallow: '/admin' }", "^5.1.2", "@nuxtjs/seo"), HOLDS),
        (nuxt("robots: { disallow: '/admin' }", "2.0.0-rc.10", "@nuxtjs/seo"), UNDECIDED),
        (nuxt("robots: { disallow: '/admin' }", "^4.0.1", "nuxt-simple-robots"), HOLDS),
        (nuxt("robots: { disallow: '/admin' }", "^7.0.0"), UNDECIDED),
        (nuxt("$production: { robots: { disallow: ['/admin'] } }, robots: { disallow: ['/a/'] }"), HOLDS),
        (nuxt("$development: { robots: { disallow: ['/admin'] } }"), FAILS),
        (nuxt("robots: { disallow: paths() }"), UNDECIDED),
        (nuxt("site: { indexable: false }"), HOLDS),
        (nuxt("site: { env: 'staging' }"), HOLDS),
        (nuxt("site: { env: 'staging', indexable: true }"), FAILS),
        (nuxt("site: { indexable: process.env.OPEN === '1' }"), UNDECIDED),
        (nuxt("site: { multiTenancy: [] }"), UNDECIDED),
        (nuxt() | {"robots-lint.toml": "[environments.production]\nNUXT_SITE_ENV = 'staging'"}, HOLDS),
        (nuxt() | {"netlify.toml": "[build]\ncommand = 'NUXT_SITE_ENV=staging nuxt generate'"}, HOLDS),
        (nuxt("robots: { enabled: false }") | {"public/_robots.txt": CLOSED_ADMIN}, FAILS),
        (nuxt() | {"netlify.toml": "[build]\ncommand = 'NUXT_SITE_INDEXABLE=$A nuxt generate'"}, UNDECIDED),
        (nuxt("robots: false") | {"public/robots.txt": CLOSED_ADMIN}, HOLDS),
        (nuxt(module="other") | {"public/_robots.txt": CLOSED_ADMIN}, FAILS),
        (nuxt("app: { baseURL: '/a/' }") | {"public/robots.txt": CLOSED_ADMIN}, FAILS),
        (
            nuxt() | {"assets/robots.txt": CLOSED_ADMIN, "public/_robots.txt": "User-agent: *\nAllow: /"},
            HOLDS,
        ),
        (nuxt("robots: { mergeWithRobotsTxtPath: 'a/b.txt' }") | {"a/b.txt": CLOSED_ADMIN}, HOLDS),
        (nuxt("robots: { mergeWithRobotsTxtPath: false }") | {"public/robots.txt": CLOSED_ADMIN}, FAILS),
        (nuxt("site: { indexable: false }") | {"server/plugins/a.ts": "hook('robots:config', f)"}, UNDECIDED),
        (nuxt("site: { indexable: false }") | {"server/routes/robots.txt.ts": ENDPOINT}, UNDECIDED),
        (nuxt("extends: ['./base']") | {"base/nuxt.config.ts": "export default { robots: {} }"}, UNDECIDED),
        (
            nuxt(module="other")
            | {"layers/a/nuxt.config.ts": f"modules = ['{NUXT_ROBOTS}']", "public/robots.txt": CLOSED_ADMIN},
            UNDECIDED,
        ),
        (
            nuxt()
            | package({"nuxt": "3", NUXT_ROBOTS: "5", "@nuxt/content": "2"})
            | {"content/admin.md": "---\nrobots: false\n---"},
            UNDECIDED,
        ),
        (nuxt("routeRules: { '/admin': { robots: false } }"), FAILS),
        (nuxt("routeRules: { '/admin': { robots: false }, '/b': {} }", "^4.1.0"), HOLDS),
        (nuxt("routeRules: { '/adm**': { robots: 'noindex' } }", "^4.1.0"), HOLDS),
        (nuxt("robots: { disallowNonIndexableRoutes: true }"), UNDECIDED),
        (nuxt() | {".env": "NUXT_SITE_ENV=staging"}, HOLDS),
        (nuxt() | {".env": "NUXT_SITE_ENV=development"}, UNDECIDED),
        (nuxt() | {"Dockerfile": "FROM node\nRUN nuxt build\nENV NUXT_SITE_ENV=staging"}, HOLDS),
        (
            astro(
                "{ policy: [{ userAgent: '*', disallow: '/admin' }] }",
                "site: process.env.A ?? 'https://a.com',",
            ),
            HOLDS,
        ),
        (gatsby("output: '/other.txt', policy: [{ disallow: '/' }]"), UNDECIDED),
        (
            nuxt("robots: { rules: [{ UserAgent: '*', Disallow: '/a/' }, { Disallow: '/admin' }] }", "4"),
            HOLDS,
        ),
        (nuxt("robots: { rules: { disallow: '/admin' } }", "^3.0.0"), HOLDS),
        (nuxt("robots: { Disallow: '/admin' }", "^3.0.0"), FAILS),
        (nuxt("robots: { rules: [{ Disallow: () => '/admin' }] }", "^3.0.0"), UNDECIDED),
        (
            nuxt("", "3")
            | {"robots.config.ts": "export default [{ UserAgent: '*' }, { Disallow: '/admin' }]"},
            HOLDS,
        ),
        (nuxt("robots: { rules: { Disallow: '/a/' } }", "3") | {"public/robots.txt": CLOSED_ADMIN}, HOLDS),
    ],
)
def test_what_a_plugin_makes_of_its_options(project, files, expected):
    assert outcome(project, files) == expected


@pytest.mark.parametrize(
    ("files", "text"),
    [
        (
            vite("[Sitemap({ robots: [], externalSitemaps: ['a.xml', '/b.xml', 'https://b.com/c.xml'] })]"),
            "\n\nSitemap: http://localhost/sitemap.xml\nSitemap: http://localhost/a.xml\n"
            "Sitemap: http://localhost/b.xml\nSitemap: https://b.com/c.xml",
        ),
        (
            astro(
                "{ host: true, sitemapBaseFileName: 'map', policy: [{ userAgent: 'a', allow: '/é', disallow: [] },"
                "{ userAgent: 'b', disallow: '/5%25', crawlDelay: 2, cleanParam: 'c' }] }"
            ),
            "User-agent: a\nDisallow:\nAllow: /%C3%A9\n\nUser-agent: b\nDisallow: /5%2525\nCrawl-delay: 2\n"
            "Clean-param: c\nSitemap: https://a.com/map.xml\nHost: a.com\n",
        ),
        (
            gatsby("host: 'http://b.com/x/', sitemap: 'y.xml'"),
            "User-agent: *\nAllow: /\nSitemap: http://b.com/x/y.xml\nHost: b.com\n",
        ),
        (
            gatsby("", "~1.7.1"),
            "User-agent: *\nAllow: /\nSitemap: https://a.com/sitemap/sitemap-index.xml\nHost: https://a.com\n",
        ),
        (
            nuxt(
                "robots: { credits: false, allow: '/a', groups: [{ userAgent: ['*', 'b'], disallow: '/' }] }"
            ),
            "User-agent: *\nDisallow: /\n",
        ),
        (
            nuxt("site: { url: 'https://a.com' }, robots: { credits: false, disallow: '/b' }")
            | {
                "public/robots.txt": "\ufeffUser-agent: c\r\nCrawl-delay: 1\r\nDisalow: /d # e\r\nSitemap: /f.xml"
            },
            "User-agent: *\nDisallow: /b\n\nUser-agent: c\nDisallow: /d\n\nSitemap: https://a.com/f.xml",
        ),
        (
            nuxt("robots: { credits: false, groups: [{ comment: 'ab', contentSignal: { search: 'yes' } }] }"),
            "# a\n# b\nUser-agent: *\nContent-Signal: search=yes\n",
        ),
    ],
)
def test_the_text(project, files, text):
    assert served(project, files) == text


@pytest.mark.parametrize(
    ("i18n", "version", "path", "expected"),
    [
        ("locales: ['en', { code: 'fr' }], defaultLocale: 'en'", "6", "/fr/api", HOLDS),
        ("locales: ['en', { code: 'fr' }], defaultLocale: 'en'", "6", "/en/api", FAILS),
        ("locales: ['fr']", "5", "/fr/api", FAILS),
        ("locales: ['fr']", "5", "/fr/admin", HOLDS),
        ("locales: ['fr']", "6.0.3", "/fr/admin", UNDECIDED),
        ("locales: ['fr'], strategy: 'no_prefix'", "6", "/fr/admin", FAILS),
        ("locales: ['fr'], pages: {}", "6", "/fr/admin", UNDECIDED),
        ("locales: locales()", "6", "/fr/admin", UNDECIDED),
    ],
)
def test_nuxt_adds_the_paths_of_locales(project, i18n, version, path, expected):
    config = f"robots: {{ disallow: ['/admin', '/api'] }}, i18n: {{ {i18n} }}"
    assert (
        outcome(project, nuxt(config, version, others="'@nuxtjs/i18n'"), f"{path} must be blocked for *")
        == expected
    )


@pytest.mark.parametrize(
    ("option", "version", "agent", "expected"),
    [
        ("blockAiBots", "^6.0.3", "ClaudeBot", HOLDS),
        ("blockAiBots", "^5.2.0", "ClaudeBot", FAILS),
        ("blockAiBots", "6.1.0", "ClaudeBot", UNDECIDED),
        ("blockNonSeoBots", "^5.2.0", "PetalBot", HOLDS),
    ],
)
def test_nuxts_lists_of_crawlers(project, option, version, agent, expected):
    files = nuxt(f"robots: {{ {option}: true }}", version)
    assert outcome(project, files, f"/ must be blocked for {agent}") == expected


def test_a_merged_file_has_its_own_findings_once(project):
    project.lay(
        nuxt("robots: { disallow: ['/blog'] }") | {"public/_robots.txt": CLOSED_ADMIN + "Disallow: x\n"}
    )
    claims = [f"--expect={path} must be allowed for *" for path in ("/admin", "/blog")]
    assert sorted(project.findings(*claims)) == [
        ("nuxt.config.ts", 3, FAILS),
        ("public/_robots.txt", 2, FAILS),
        ("public/_robots.txt", 3, "path-missing-slash"),
    ]
    assert '"Disallow: /admin" (line 2)' in project.run(*claims).out


@pytest.mark.parametrize(
    "files",
    [
        astro("", rest=""),
        astro("{ policy: [{ userAgent: ['a', 'b'] }] }"),
        astro("{ policy: [{ userAgent: '*', crawlDelay: '2' }] }"),
        astro("{ policy: [{ userAgent: '*', allow: true }] }"),
        astro("{ policy: ['*'] }"),
        astro("{ policy: [] }"),
        astro("{ host: 'https://a.com' }"),
        astro("{ sitemap: '/sitemap.xml' }"),
        astro("{ sitemapBaseFileName: 'a/b' }"),
        astro("{ transform: 1 }"),
    ],
)
def test_an_integration_that_silently_writes_nothing(project, files):
    assert project.lay(files).findings() == [("astro.config.mjs", 2, "file-not-served")]
    assert outcome(project, {"public/robots.txt": CLOSED_ADMIN}) == HOLDS


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        (vite("[Sitemap({ generateRobotTxt: false })]"), "misspelled-directive"),
        (vite("[Sitemap({ robots: [{ userAgent: '*', disalow: '/a' }] })]"), "misspelled-directive"),
        (astro(f"{{ policies: {ADMIN} }}"), "unknown-directive"),
        (gatsby("disallow: '/a'"), "unknown-directive"),
        (nuxt("robots: { rules: {} }"), "unknown-directive"),
        (nuxt("robots: { rules: { Disalow: '/a' } }", "3"), "misspelled-directive"),
    ],
)
def test_keys_that_a_plugin_drops(project, files, rule):
    assert rule in [found for _, _, found in project.lay(files).findings()]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"vite.config.js": "import { robots } from 'vite-plugin-robots'"}, UNDECIDED),
        ({"webpack.config.js": "const A = require(`robotstxt-webpack-plugin`)"}, UNDECIDED),
        ({"vite.config.js": "// import { robots } from 'vite-plugin-robots'"}, HOLDS),
        ({"vite.config.js": "import a from 'vite-ssg-sitemap'\na({ generateRobotsTxt: false })"}, HOLDS),
        ({"a.js": "import parse from 'robots-parser'"}, HOLDS),
        (package({"astro": "5", "astro-robots": "2"}), HOLDS),
        (package({"astro": "5"}) | {"astro.config.mjs": SITEMAP}, UNDECIDED),
        (package({"hexo": "7", "hexo-generator-robotstxt": "0.2"}), UNDECIDED),
    ],
)
def test_other_packages_that_write_one(project, files, expected):
    assert outcome(project, files | {"public/robots.txt": CLOSED_ADMIN}) == expected


@pytest.mark.parametrize(
    ("version", "others", "loser"),
    [
        ("^5.1.0", {}, "public/robots.txt"),
        ("workspace:^6.0.0", {}, "src/pages/robots.txt.ts"),
        ("latest", {}, "src/pages/robots.txt.ts"),
        ("latest", {"pnpm-lock.yaml": "packages:\n  astro@5.1.0:\n  x-astro@7.0.0:\n"}, "public/robots.txt"),
        ("*", {"package-lock.json": '"https://a.example/astro/-/astro-5.1.0.tgz"'}, "public/robots.txt"),
        ("catalog:", {"pnpm-workspace.yaml": "catalog:\n  astro: ^5.0.0"}, "public/robots.txt"),
        (
            "catalog:new",
            {"pnpm-workspace.yaml": "catalogs:\n  new:\n    astro: ^6.0.0"},
            "src/pages/robots.txt.ts",
        ),
        ("catalog:", {}, None),
        ("workspace:*", {}, None),
        ("5", {"astro.config.mjs": "export default { output: 'server' }"}, None),
        ("5", {"src/pages/robots.txt.ts": f"export const prerender = false\n{ENDPOINT}"}, None),
    ],
)
def test_astros_winner_goes_by_its_version(project, version, others, loser):
    files = {"public/robots.txt": CLOSED_ADMIN, "src/pages/robots.txt.ts": ENDPOINT}
    project.lay(package({"astro": version}) | files | others)
    sources = project.run("show", "--format=json").json["sources"]
    assert [source["path"] for source in sources if source["served"] == "no"] == ([loser] if loser else [])


def test_a_static_nuxt_build_has_only_the_routes_that_it_prerenders(project):
    manifest = json.dumps({"dependencies": {"nuxt": "4"}, "scripts": {"build": "nuxt generate"}})
    route = f"export default defineEventHandler(() => `{CLOSED_ADMIN}`)"
    assert outcome(project, {"package.json": manifest, "server/routes/robots.txt.ts": route}) == FAILS
    config = "export default { nitro: { prerender: { routes: ['/robots.txt'] } } }"
    assert outcome(project, {"nuxt.config.ts": config}) == HOLDS


def test_astro_does_not_call_a_lower_case_get(project):
    project.lay(package({"astro": "5"}) | {"src/pages/robots.txt.ts": "\n" + ENDPOINT.replace("GET", "get")})
    assert ("src/pages/robots.txt.ts", 2, "file-not-served") in project.findings()
    project.write("src/pages/robots.txt.ts", ENDPOINT + "\nexport const get = GET")
    assert project.findings() == []


@pytest.mark.parametrize(
    ("name", "server", "expected"),
    [
        ("robots[.]txt.ts", "handlers: { GET }", HOLDS),
        ("robots.txt.ts", "handlers: { GET }", FAILS),
        ("robots[.]txt.ts", "handlers: { POST: GET }", UNDECIDED),
        ("robots[.]txt.ts", "middleware: [], handlers: { GET }", UNDECIDED),
    ],
)
def test_tanstack_start(project, name, server, expected):
    route = (
        f"import {{ createFileRoute }} from '@tanstack/react-router'\n"
        f"const GET = () => new Response(`{CLOSED_ADMIN}`)\n"
        f"export const Route = createFileRoute('/robots.txt')({{ server: {{ {server} }} }})"
    )
    assert (
        outcome(project, package({"@tanstack/react-start": "1"}) | {f"src/routes/{name}": route}) == expected
    )
