"""The redirects, rewrites and handlers of Next.js, next-sitemap's place in the build, and SvelteKit's options."""

import json

import pytest

from tests.sources.test_middleware import EXPECT, FAILS, HOLDS, KIT, ROUTE, UNDECIDED, next_site, outcome
from tests.support import CLOSED_ADMIN

OPEN = "User-agent: *\nDisallow:\n"
TEXT = "'User-agent: *\\nDisallow: /admin\\n'"
API = f"export default (req, res) => {{ res.status(200).send({TEXT}) }}"
ON_WWW = "has: [{ type: 'host', value: 'www.a.com' }]"


def config(key, route, part=""):
    routes = f"{{ {part}: [{{ {route} }}] }}" if part else f"[{{ {route} }}]"
    return {"next.config.js": f"module.exports = {{\n  async {key}() {{\n    return {routes}\n  }},\n}}\n"}


@pytest.mark.parametrize(
    ("key", "route", "part", "expected"),
    [
        ("redirects", "source: '/:path*', destination: '/soon'", "", FAILS),
        ("redirects", "source: '/:slug', destination: '/blog/:slug'", "", FAILS),
        ("redirects", "source: '/:path((?!robots.txt).*)', destination: '/soon'", "", HOLDS),
        ("redirects", "source: `/((?!${['a', 'b'].join('|')}).*)`, destination: '/soon'", "", FAILS),
        ("redirects", "source: '/:path*', destination: 'https://b.com/:path*'", "", UNDECIDED),
        ("redirects", f"source: '/:path*', {ON_WWW}, destination: 'https://a.com/:path*'", "", HOLDS),
        ("redirects", f"source: '/:path*', {ON_WWW}, destination: 'https://a.com/old'", "", HOLDS),
        ("redirects", f"source: '/:path*', {ON_WWW}, destination: '/old'", "", UNDECIDED),
        ("redirects", "source: '/(.*)', has: [{ type: 'cookie', key: 'a' }], destination: '/a'", "", HOLDS),
        (
            "redirects",
            "source: '/(.*)', missing: [{ type: 'cookie', key: 'a' }], destination: '/a'",
            "",
            FAILS,
        ),
        ("redirects", "source: '/robots.txt', destination: url()", "", UNDECIDED),
        ("rewrites", "source: '/:path*', destination: '/'", "", HOLDS),
        ("rewrites", "source: '/:path*', destination: 'https://old.a.com/:path*'", "fallback", HOLDS),
        ("rewrites", "source: '/:path*', destination: 'https://old.a.com/:path*'", "beforeFiles", UNDECIDED),
        ("rewrites", "source: '/:path*', destination: '/:path*'", "beforeFiles", HOLDS),
        ("rewrites", "source: '/:path*', destination: '/en/:path*'", "beforeFiles", FAILS),
    ],
)
def test_routes_in_front_of_the_public_file(project, key, route, part, expected):
    project.lay(next_site() | config(key, route, part))
    assert outcome(project)[0] == expected
    if expected:
        assert [path for path, _, rule in project.findings(EXPECT) if rule == expected] == ["next.config.js"]


def test_routes_that_cannot_be_worked_out_count_if_one_names_the_file(project):
    code = "export default { rewrites: () => merge([{ source: '/robots.txt', destination: '/a' }]).all }"
    assert outcome(project.lay(next_site() | {"next.config.js": code}))[0] == UNDECIDED


@pytest.mark.parametrize(
    ("destination", "name", "code"),
    [
        ("/api/robots", "pages/api/robots.js", API),
        ("/api/robots?a=b", "src/pages/api/robots/index.ts", API),
        (
            "/api/robots",
            "pages/api/robots.js",
            f"export const runtime = 'edge'; export default () => new Response({TEXT})",
        ),
        ("/api/robots", "app/(api)/api/robots/route.ts", ROUTE),
        ("/api/robots", "app/api/[...rest]/route.ts", ROUTE),
        ("/live.txt", "public/live.txt", CLOSED_ADMIN),
        (
            "/rules",
            "pages/rules.js",
            f"export const getServerSideProps = ({{ res }}) => {{ res.end({TEXT}) }}",
        ),
    ],
)
def test_a_rewrite_is_followed(repo, destination, name, code):
    route = f"source: '/robots.txt', destination: '{destination}'"
    repo.stage(
        next_site() | config("rewrites", route, "beforeFiles") | {name: code, "public/robots.txt": OPEN}
    )
    assert outcome(repo) == (HOLDS, "")
    assert outcome(repo.stage(config("rewrites", route)))[0] == FAILS
    assert outcome(repo.stage({"public/robots.txt": None})) == (HOLDS, "")


def test_a_rewrite_can_lead_into_the_base_path(project):
    route = "{ source: '/robots.txt', destination: '/docs/api/robots', basePath: false }"
    files = {"next.config.js": f"export default {{ basePath: '/docs', redirects: () => [{route}] }}"}
    project.lay(next_site() | files | {"pages/api/robots.js": API, "public/robots.txt": OPEN})
    assert outcome(project) == (HOLDS, "")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            f"if (req.method !== 'GET') return res.sendStatus(405); res.write({TEXT}); res.end(); res.end('x')",
            "",
        ),
        (f"res.writeHead(200, {{}}).write({TEXT}); res.statusCode = 404; res.end()", ""),
        (f"res.statusCode = 404; res.end({TEXT})", "status 404"),
        ("res.redirect('/a')", "status 302"),
        (f"res.write({TEXT})", "never ends"),
        (f"cache(res); res.end({TEXT})", "may change the response"),
        ("res.end({})", "other than text"),
        (f"if (!process.env.URL) throw new Error('no'); res.end({TEXT})", "status 500"),
    ],
)
def test_a_page_writes_to_res(project, body, words):
    code = "import cache from 'a'\n"
    code += f"export async function getServerSideProps({{ req, res }}) {{ {body}; return {{ props: {{}} }} }}"
    project.lay({"package.json": next_site()["package.json"], "pages/robots.txt.js": code})
    rule, message = outcome(project)
    assert rule == (UNDECIDED if words else HOLDS) and words in message


@pytest.mark.parametrize(
    ("version", "export", "expected"),
    [("16", "", UNDECIDED), ("16", "export const dynamic = 'force-static'", HOLDS), ("14", "", HOLDS)],
)
def test_an_error_stops_a_build_but_is_a_servers_answer(project, version, export, expected):
    code = (
        f"export function GET() {{ if (!process.env.URL) throw new Error(); return new Response({TEXT}) }}\n"
    )
    project.lay(
        {"package.json": next_site(version)["package.json"], "app/robots.txt/route.js": code + export}
    )
    assert outcome(project)[0] == expected


SITEMAP = """module.exports = { siteUrl: 'https://a.com', generateRobotsTxt: true, %s
  robotsTxtOptions: { policies: [{ userAgent: '*', disallow: '/admin' }] } }"""
COPY = "# *\nUser-agent: *\nDisallow: /admin\n\n# Host\nHost: https://a.com\n"
EXPORT = {"next.config.js": "module.exports = { output: 'export' }"}


@pytest.mark.parametrize(
    ("scripts", "options", "files", "words"),
    [
        ({"postbuild": "next-sitemap"}, "", {}, ""),
        ({"build": "turbo build", "map": "next-sitemap"}, "", {}, ""),
        ({"map": "next-sitemap"}, "", {}, "does not run next-sitemap"),
        ({"map": "next-sitemap"}, "", {"public/robots.txt": COPY}, ""),
        ({"postbuild": "next-sitemap"}, "", {"public/robots.txt": COPY.replace("admin", "old")}, ""),
        ({"postbuild": "next-sitemap"}, "", EXPORT, "after the static export"),
        ({"postbuild": "next-sitemap"}, "", EXPORT | {"public/robots.txt": COPY}, ""),
        ({"postbuild": "next-sitemap"}, "output: 'export',", EXPORT, ""),
        ({"postbuild": "next export && next-sitemap"}, "", {}, "after the static export"),
        ({"postbuild": "next-sitemap && next export"}, "", {}, ""),
    ],
)
def test_next_sitemap_counts_where_the_build_runs_it_in_time(project, scripts, options, files, words):
    manifest = next_site(**{"build": "next build", **scripts})["package.json"]
    project.lay({"package.json": manifest, "next-sitemap.config.js": SITEMAP % options} | files)
    rule, message = outcome(project)
    assert rule == (FAILS if words else HOLDS) and words in message
    loud = [found for found in project.run("--format=json").json["findings"] if found["severity"] != "notice"]
    assert bool(loud) == bool(words)


VITE = """import { sveltekit } from '@sveltejs/kit/vite'
import adapter from '@sveltejs/adapter-static'
import other from 'other'
export default { plugins: [other(), sveltekit(%s)] }"""


@pytest.mark.parametrize(
    ("options", "export", "expected"),
    [
        ("{ adapter: adapter({ fallback: 'index.html' }) }", "", FAILS),
        ("{ adapter: adapter({ fallback: 'index.html' }) }", "export const prerender = true", HOLDS),
        ("{ adapter: other() }", "", HOLDS),
        ("{ paths: { base: '/a' } }", "", FAILS),
        ("{ ...other }", "", UNDECIDED),
        ("", "", FAILS),
    ],
)
def test_sveltekit_takes_its_options_from_vite_if_they_are_there(project, options, export, expected):
    packages = json.loads(KIT["package.json"])["devDependencies"] | {"@sveltejs/adapter-static": "3"}
    files = {
        "package.json": json.dumps({"devDependencies": packages}),
        "svelte.config.js": "export default { kit: { paths: { base: '/old' } } }",
        "vite.config.js": VITE % options,
        "src/routes/+layout.js": "export const prerender = true",
        "src/routes/robots.txt/+server.js": ROUTE + export,
    }
    assert outcome(project.lay(files))[0] == expected


def test_a_handler_gets_its_parameters(project):
    code = f"export async function GET(request, {{ params }}) {{ await params; return new Response({TEXT}) }}"
    project.lay({"package.json": next_site()["package.json"], "app/robots.txt/route.js": code})
    assert outcome(project) == (HOLDS, "")
