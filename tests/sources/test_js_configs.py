"""A framework's JavaScript config is evaluated. A deciding value that cannot be known leaves the file undecided."""

import json

import pytest

from tests.support import CLOSED_ADMIN

EXPECT = "--expect=/admin must be blocked for *"
PROGRAM = "export default () => ({ rules: { disallow: '/admin' } })\n"
ROUTE = "{ source: '/robots.txt', destination: '/api/robots' }"
SITES = {
    "next": ("next.config.mjs", "public/robots.txt"),
    "astro": ("astro.config.mjs", "public/robots.txt"),
    "@sveltejs/kit": ("svelte.config.js", "static/robots.txt"),
    "nuxt": ("nuxt.config.ts", "public/robots.txt"),
    "@docusaurus/core": ("docusaurus.config.js", "static/robots.txt"),
    "vite": ("vite.config.ts", "public/robots.txt"),
    "@react-router/dev": ("vite.config.ts", "public/robots.txt"),
    "@remix-run/react": ("vite.config.ts", "public/robots.txt"),
    "gatsby": ("gatsby-config.js", "static/robots.txt"),
    "@11ty/eleventy": ("eleventy.config.js", "src/robots.txt"),
}
HOLDS, FAILS, UNDECIDED = None, "expectation-failed", "expectation-undecided"


def lay(project, package, config, **scripts):
    config_name, robots_name = SITES[package]
    manifest = json.dumps({"dependencies": {package: "5"}, "scripts": scripts})
    return project.lay(
        {"package.json": manifest, config_name: config, robots_name: CLOSED_ADMIN, "index.html": ""}
    )


def outcome(project):
    findings = project.run("--format=json", EXPECT).json["findings"]
    return next((finding for finding in findings if finding["rule"].startswith("expectation-")), {})


@pytest.mark.parametrize(
    ("package", "config", "expected"),
    [
        ("next", "const basePath = '/docs'; export default { basePath }", FAILS),
        ("next", "import a from 'a'; const c = { basePath: '/' + 'docs' }; export default a({})(c)", FAILS),
        ("next", "const { a } = require('a'); module.exports = a({ basePath: '/docs' })", FAILS),
        ("next", "import a from 'a'; export default [a].reduce((c, p) => p(c), { basePath: '/a' })", FAILS),
        ("next", "export default { basePath: '/a', rewrites: () => [{ source: '/robots.txt' }] }", FAILS),
        ("next", "export default async () => ({ basePath: `/docs` })", FAILS),
        ("next", "export default { basePath: process.env.A ? '/a' : '/b' }", FAILS),
        ("next", "export default { basePath: process.env.NODE_ENV === 'production' ? '/a' : '' }", FAILS),
        ("next", "export default { basePath: '/a', headers: () => [{ source: '/robots.txt' }] }", FAILS),
        ("next", "export default { basePath: process.env.NODE_ENV === 'production' ? '' : '/a' }", HOLDS),
        ("next", "export default { env: { basePath: '/a' }, images: { a: process.env.A } }", HOLDS),
        ("next", "export default { output: process.env.A ? 'export' : undefined }", HOLDS),
        ("next", "import a from 'a'; let c = {}; if (process.env.A) c = a(c); export default c", HOLDS),
        (
            "next",
            "export default { basePath: '/a', async redirects() { return "
            "[{ source: '/robots.txt', destination: '/a/robots.txt', basePath: false }] } }",
            HOLDS,
        ),
        ("next", "export default { basePath: process.env.BASE_PATH }", UNDECIDED),
        ("next", "export default { basePath: process.env.PAGES ? '/a' : '' }", UNDECIDED),
        ("next", "import shared from 'shared'\nexport default { ...shared }", HOLDS),
        ("next", "export default { basePath: ", UNDECIDED),
        ("next", f"export default {{ rewrites: async () => ({{ beforeFiles: [{ROUTE}] }}) }}", FAILS),
        ("next", f"import a from 'a'; export default {{ redirects: () => [...a(), {ROUTE}] }}", FAILS),
        ("next", f"export default {{ redirects: () => process.env.A ? [{ROUTE}] : [] }}", UNDECIDED),
        ("next", f"export default {{ output: 'export', redirects: () => [{ROUTE}] }}", HOLDS),
        ("next", f"export default {{ rewrites: () => [{ROUTE}], headers: () => [{ROUTE}] }}", HOLDS),
        ("next", f"export default {{ rewrites: () => ({{ afterFiles: [{ROUTE}] }}) }}", HOLDS),
        (
            "next",
            "import a from 'a'; export default { redirects: a, rewrites: async () => await a() }",
            HOLDS,
        ),
        ("next", "export default { redirects: () => [{ source: process.env.A }, { source: '/a' }] }", HOLDS),
        ("astro", "if (process.env.A) console.log(1)\nexport default { base: 'docs' }", FAILS),
        ("astro", "const publicDir = './static'; export default { publicDir }", FAILS),
        ("astro", "export default { base: '/', publicDir: './public/', site: process.env.SITE }", HOLDS),
        ("astro", "export default { publicDir: process.env.A }", UNDECIDED),
        ("@sveltejs/kit", "const paths = { base: '/a' }; export default { kit: { paths } }", FAILS),
        ("@sveltejs/kit", "export default { kit: { files: { assets: 'www' } } }", FAILS),
        ("@sveltejs/kit", "export default { kit: { alias: { base: '/a' }, files: { lib: 'a' } } }", HOLDS),
        ("nuxt", "export default defineNuxtConfig({ app: { baseURL: '/a/' } })", FAILS),
        ("nuxt", "export default defineNuxtConfig({ $production: { app: { baseURL: '/a/' } } })", FAILS),
        ("nuxt", "export default defineNuxtConfig({ runtimeConfig: { baseURL: '/api' } })", HOLDS),
        ("@docusaurus/core", "const baseUrl = '/a/'; module.exports = async () => ({ baseUrl })", FAILS),
        ("@docusaurus/core", "export default { baseUrl: '/', staticDirectories: ['a', 'static'] }", HOLDS),
        ("vite", "export default ({ command }) => ({ base: command === 'build' ? '/a/' : '/' })", FAILS),
        ("vite", "export default { base: './' }", HOLDS),
        ("vite", "export default { publicDir: false }", FAILS),
        ("vite", "export default { publicDir: '' }", FAILS),
        ("vite", "export default { build: { copyPublicDir: false } }", FAILS),
        ("vite", "export default { build: { copyPublicDir: !process.env.A } }", UNDECIDED),
        (
            "vite",
            "import c from 'c'; export default { publicDir: false, plugins: [c('public/*')] }",
            UNDECIDED,
        ),
        ("vite", "export default ({ isSsrBuild }) => ({ build: { copyPublicDir: !isSsrBuild } })", HOLDS),
        ("vite", "import { build } from 'a'; export default { build }", HOLDS),
        ("@react-router/dev", "export default { publicDir: false }", UNDECIDED),
        ("@remix-run/react", "export default { build: { copyPublicDir: false } }", UNDECIDED),
        ("vite", "import p from 'path'; export default { publicDir: p.resolve(__dirname, 'public') }", HOLDS),
        ("vite", "import p from 'path'; export default { publicDir: p.resolve(__dirname, 'www') }", FAILS),
        ("@11ty/eleventy", "export default (c) => { c.addPassthroughCopy('src/css') }", FAILS),
        ("@11ty/eleventy", "export default (c) => { c.addPassthroughCopy({ './src/*.txt': '/' }) }", HOLDS),
        ("@11ty/eleventy", "export default (c) => { c.addPassthroughCopy('*.txt') }", FAILS),
        (
            "@11ty/eleventy",
            "export default (c) => { c.addPassthroughCopy({ 'src/robots.txt': 'a/' }) }",
            FAILS,
        ),
        (
            "@11ty/eleventy",
            "export default (c) => ({ templateFormats: ['txt'], dir: { input: 'src' } })",
            HOLDS,
        ),
        ("@11ty/eleventy", "export default (c) => { c.addPassthroughCopy(process.env.A) }", UNDECIDED),
        ("vite", "export default { base: 'https://cdn.example/a/' }", HOLDS),
        ("gatsby", "module.exports = { plugins: [{ resolve: `gatsby-plugin-robots-txt` }] }", UNDECIDED),
        ("gatsby", "module.exports = { plugins: [/* 'gatsby-plugin-robots-txt' */ process.env.A] }", HOLDS),
        ("@11ty/eleventy", "export default (c) => { /* c.addPassthroughCopy('src/robots.txt') */ }", FAILS),
        ("@11ty/eleventy", "export default (c) => { c.addPassthroughCopy('src/robots.txt') }", FAILS),
    ],
)
def test_the_config_decides(project, package, config, expected):
    assert outcome(lay(project, package, config)).get("rule") == expected


@pytest.mark.parametrize(
    ("value", "setting", "line"),
    [
        ("process.env.BASE_PATH || ''", 'BASE_PATH = "..."', 'BASE_PATH = ""'),
        ("process.env.PAGES ? '/a' : ''", "PAGES = false", "PAGES = false"),
    ],
)
def test_a_doubt_names_its_place_and_both_ways_out(project, value, setting, line):
    finding = outcome(lay(project, "next", f"export default {{\n  basePath: {value},\n}}"))
    assert "`basePath` in next.config.mjs (line 2)" in finding["message"]
    assert setting in finding["help"] and "[environments.production]" in finding["help"]
    assert "served-by" in finding["help"] and "--url" in finding["help"]
    for config in (f"[environments.production]\n{line}", '[rules]\nfile-not-served = "off"'):
        assert project.lay({"robots-lint.toml": config}).run(EXPECT).code == 0


def test_a_config_of_which_nothing_else_is_asked_must_parse(project):
    assert "cannot be parsed" in outcome(lay(project, "gatsby", "module.exports = {"))["message"]


def test_sveltekit_overrides_the_public_folder_of_vite(project):
    lay(project, "@sveltejs/kit", "export default {}")
    assert outcome(project.lay({"vite.config.ts": "export default { publicDir: false }"})) == {}


def test_a_value_in_an_imported_file_counts_in_the_hook(repo):
    lay(repo, "next", "import { basePath } from './site.mjs'\nexport default { basePath }")
    repo.lay(
        {"site.mjs": "export const basePath = ''", "robots-lint.toml": f'expect = ["{EXPECT[9:]}"]'}
    ).commit()
    repo.lay({"site.mjs": "export const basePath = '/docs'"}).git("add", "-A")
    assert "under /docs/" in repo.run("--pre-commit").out


@pytest.mark.parametrize(
    ("extensions", "expected"),
    [
        ("['page.ts', ...['mdx']]", FAILS),
        ("['ts', process.env.A]", HOLDS),
        ("process.env.A ? ['ts', 'md'] : undefined", HOLDS),
        ("['md', process.env.A]", UNDECIDED),
    ],
)
def test_page_extensions(project, extensions, expected):
    lay(project, "next", f"export default {{ pageExtensions: {extensions} }}")
    assert outcome(project.lay({"public/robots.txt": None, "app/robots.ts": PROGRAM})).get("rule") == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("generateRobotsTxt: !false", FAILS),
        ("generateRobotsTxt: process.env.NODE_ENV === 'production', outDir: './public'", FAILS),
        ("generateRobotsTxt: false /* generateRobotsTxt: true, */", HOLDS),
        ("generateRobotsTxt: process.env.A === '1'", UNDECIDED),
    ],
)
def test_next_sitemap_overwrites_the_public_file_if_its_config_says_so(project, options, expected):
    lay(project, "next", "export default {}", postbuild="next-sitemap")
    project.write("next-sitemap.config.js", f"module.exports = {{ siteUrl: 'https://a.com', {options} }}")
    findings = project.findings(EXPECT)
    assert [rule for *_, rule in findings if rule.startswith("expectation-")][:1] == (
        [expected] if expected else []
    )
    assert (("public/robots.txt", 1, "competing-sources") in findings) == (expected == FAILS)
    assert project.run(EXPECT).code == (0 if expected is HOLDS else 1)


def test_a_page_is_not_taken_for_a_handler(project):
    lay(project, "next", "export default {}")
    page = f"export const getServerSideProps = () => ({{}})\nexport default () => `{CLOSED_ADMIN}`"
    assert outcome(project.lay({"public/robots.txt": None, "pages/robots.txt.js": page}))["rule"] == UNDECIDED


def test_astro_gives_an_endpoint_its_computed_url(project):
    lay(project, "astro", "const host = 'a.com'\nexport default { site: `https://${host}` }")
    endpoint = "export const GET = ({ site }) => new Response(`Sitemap: ${new URL('s.xml', site)}`)"
    project.lay({"public/robots.txt": None, "src/pages/robots.txt.ts": endpoint})
    assert project.variants()[0]["text"] == "Sitemap: https://a.com/s.xml"
