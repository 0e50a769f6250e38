"""What a host does before it looks for a file: rules for every path, and its own edge code."""

import json

import pytest

from tests.sources.test_middleware import FAILS, HOLDS, UNDECIDED, outcome
from tests.support import CLOSED_ADMIN

VITE = {
    "package.json": '{"devDependencies": {"vite": "5"}}',
    "index.html": "",
    "public/robots.txt": CLOSED_ADMIN,
}
WWW = [{"type": "host", "value": "www.a.com"}]


def lines(text, **more):
    return {"public/_redirects": text, **more}


def cloudflare(text):
    return {"public/_redirects": text, "wrangler.toml": ""}


def netlify(source, target, more="force = true"):
    return {"netlify.toml": f'[[redirects]]\nfrom = "{source}"\nto = "{target}"\n{more}\n'}


def vercel(key, *rules):
    return {"vercel.json": json.dumps({key: rules}, indent=1)}


def redirect(source, destination, **more):
    return {"source": source, "destination": destination, **more}


def firebase(hosting):
    return {"firebase.json": json.dumps({"hosting": hosting})}


SPA = {"src": "/(.*)", "dest": "/index.html"}
MOVED = {"redirects": [redirect("/:all*", "https://b.com/:all")]}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (lines("/* /index.html 200"), HOLDS),
        (lines("/* /index.html 200!"), FAILS),
        (lines("/:page /en/ 301!"), FAILS),
        (lines("/* https://b.com/:splat 301!"), UNDECIDED),
        (lines("/* https://b.com/:splat 200!"), UNDECIDED),
        (lines("/* /.netlify/functions/app 200!"), UNDECIDED),
        (lines("/* /closed.html 503!"), UNDECIDED),
        (lines("/* 200! Role=staff"), UNDECIDED),
        (lines("/* /us/ 302! Country=ca,us"), UNDECIDED),
        (lines("/* /de/:splat 302! Language=de\n/* /cn/ 302! Country=cn\n/* p=:id /posts/:id 301!"), HOLDS),
        (lines("/robots.txt /robots.txt 200\n/* /index.html 200!"), HOLDS),
        (lines("/blog/* /news/:splat 301!\n/*.html /:splat 301!\n/ /en/ 302!\n/:a/:b /:b 301!"), HOLDS),
        (lines("https://old.com/* https://a.com/ 301!\nhttp://a.com/* https://a.com/:splat 301!"), HOLDS),
        (lines("https://www.a.com/* https://a.com/:splat 301!\n/* /index.html 200!"), FAILS),
        (lines("https://a.com/* /soon.html 200!"), UNDECIDED),
        (cloudflare("/* /index.html 200\n/* /404.html 404"), HOLDS),
        (cloudflare("/* /soon.html 302"), FAILS),
        (netlify("/*", "/index.html", "status = 200"), HOLDS),
        (netlify("/*", "/index.html", "status = 200\nforce = true"), FAILS),
        (netlify("/*", "/de/", "force = true\nconditions = {Language = ['de']}"), HOLDS),
        (netlify("https://a.netlify.app/*", "https://a.com/:splat"), HOLDS),
        (vercel("rewrites", redirect("/(.*)", "/index.html")), HOLDS),
        (vercel("redirects", redirect("/(.*)", "/soon")), FAILS),
        (vercel("redirects", redirect("/((?!robots.txt|soon).*)", "/soon")), HOLDS),
        (vercel("redirects", redirect("/:path*", "https://b.com/:path*")), UNDECIDED),
        (vercel("redirects", redirect("/(.*)", "https://a.com/$1", has=WWW)), HOLDS),
        (vercel("redirects", redirect("/(.*)", "/in", missing=[{"type": "cookie", "key": "id"}])), FAILS),
        (vercel("redirects", redirect("/posts/启航", "/")), HOLDS),
        (vercel("routes", {"src": "/café/(.*)", "dest": "/"}), HOLDS),
        (vercel("routes", SPA), FAILS),
        (vercel("routes", {"handle": "filesystem"}, SPA), HOLDS),
        (vercel("routes", {"src": r"/(.+)\.(?<end>txt|js)", "dest": "/$1.$end"}, SPA), HOLDS),
        (vercel("routes", {"src": "/[^.]+", "dest": "/"}, {**SPA, "methods": ["POST"]}), HOLDS),
        (vercel("routes", {"src": r"/.*\.txt"}, SPA), HOLDS),
        (vercel("routes", {"src": "/.*", "headers": {"a": "b"}, "continue": True}, SPA), FAILS),
        (vercel("routes", {"src": "/.*", "status": 308, "headers": {"Location": "/new"}}), FAILS),
        (vercel("routes", {"src": "/(.*)", "dest": "/api/index.js"}), UNDECIDED),
        (firebase({"rewrites": [redirect("**", "/index.html")]}), HOLDS),
        (firebase({"redirects": [redirect("**", "/soon")]}), FAILS),
        (firebase({"redirects": [redirect("**/*.@(php|asp)", "/"), redirect("/a{,/**}", "/")]}), HOLDS),
        (firebase({"redirects": [redirect("**/*.{txt,md}", "/")]}), FAILS),
        (firebase({"redirects": [redirect("!/app/**", "/app")]}), UNDECIDED),
        (firebase({"redirects": [{"regex": "/(?P<all>.*)", "destination": "/en"}]}), FAILS),
        (firebase(MOVED), UNDECIDED),
        (firebase([{"target": "web", "public": "dist"}, {"target": "former", **MOVED}]), HOLDS),
    ],
)
def test_a_rule_for_every_path(project, files, expected):
    assert outcome(project.lay(VITE | files))[0] == expected


def test_the_finding_is_on_the_rule(project):
    result = project.lay(VITE | lines("/old/* /new 301\n/* /index.html 200!\n")).run()
    assert "public/_redirects:2" in result.out and "rewrites /robots.txt to /index.html" in result.out


@pytest.mark.parametrize(("base", "expected"), [("web", FAILS), ("other", HOLDS)])
def test_a_config_above_the_site_counts_if_it_names_its_folder(project, base, expected):
    files = {f"web/{name}": text for name, text in VITE.items()}
    rule = netlify("/*", "/soon", f'force = true\n[build]\nbase = "{base}"')
    assert outcome(project.lay(files | rule))[0] == expected


def test_a_server_that_gets_every_request_answers_for_itself(project):
    files = {
        "package.json": '{"dependencies": {"express": "4"}}',
        "server.js": "const express = require('express'), app = express()\n"
        "app.use(express.static('public'))\napp.listen(80)",
        "middleware.js": "export default (req, res, next) => next()",
        "public/robots.txt": CLOSED_ADMIN,
    }
    assert outcome(project.lay(files))[0] == HOLDS
    project.lay({"middleware.js": "", **vercel("routes", {"src": "/(.*)", "dest": "server.js"})})
    assert outcome(project)[0] == HOLDS


DENY = "new Response('', { status: 401 })"
LOCKED = f"if (!request.headers.get('authorization')) return {DENY}"
TO_APEX = (
    "const url = new URL(request.url); if (url.hostname === 'www.a.com') "
    "{ url.hostname = 'a.com'; return Response.redirect(url.toString(), 301) }"
)


def on_vercel(body, more=""):
    head = "import { next, rewrite } from '@vercel/functions'\n"
    return {"middleware.ts": f"{head}export default async function (request) {{ {body} }}\n{more}"}


def on_pages(body, name="_middleware"):
    return {f"functions/{name}.js": f"export async function onRequest({{ request, next, env }}) {{ {body} }}"}


def worker(body):
    return {"public/_worker.js": f"export default {{ async fetch(request, env) {{ {body} }} }}"}


def on_netlify(body, config="{ path: '/*' }"):
    code = f"export default async (request, context) => {{ {body} }}\n"
    return {"netlify/edge-functions/gate.ts": code + (config and f"export const config = {config}")}


def declared(path):
    return {"netlify.toml": f'[[edge_functions]]\nfunction = "gate"\npath = "{path}"'}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (on_vercel(LOCKED), FAILS),
        (on_vercel(LOCKED, "export const config = { matcher: '/admin/:path*' }"), HOLDS),
        (on_vercel(""), HOLDS),
        (on_vercel("return next({ headers: { 'x-frame-options': 'DENY' } })"), HOLDS),
        (on_vercel("return new Response(null, { headers: { 'x-middleware-next': '1' } })"), HOLDS),
        (on_vercel("return rewrite(new URL('/soon', request.url))"), FAILS),
        (on_vercel("return gate(request)"), UNDECIDED),
        (
            {
                "gate.ts": f"export default () => {DENY}",
                "vercel.json": '{"proxy": {"entrypoint": "gate.ts"}}',
            },
            FAILS,
        ),
        (on_pages(f"{LOCKED}; return next()"), FAILS),
        (on_pages(LOCKED, "[[path]]"), FAILS),
        (on_pages(LOCKED, "api/_middleware"), HOLDS),
        (on_pages(LOCKED) | {"public/_routes.json": '{"include": ["/api/*"]}'}, HOLDS),
        (
            on_pages(LOCKED) | {"public/_routes.json": '{"include": ["/*"], "exclude": ["/robots.txt"]}'},
            HOLDS,
        ),
        (on_pages(f"{TO_APEX} return await next()"), HOLDS),
        (on_pages("const old = await next(); return new Response(old.body, old)"), HOLDS),
        (on_pages("return new HTMLRewriter().on('head', {}).transform(await next())"), HOLDS),
        (on_pages(f"if (env.PASSWORD) return {DENY}; return next(request)"), UNDECIDED),
        (on_pages("return next('/index.html')"), UNDECIDED),
        ({"functions/_middleware.ts": f"export const onRequest = [(c) => c.next(), () => {DENY}]"}, FAILS),
        ({"functions/_middleware.ts": "export const onRequest = [(c) => c.next(), (c) => c.next()]"}, HOLDS),
        ({"functions/_middleware.ts": "import gate from 'gate'\nexport const onRequest = gate()"}, UNDECIDED),
        (worker("return env.ASSETS.fetch(request)") | on_pages(LOCKED), HOLDS),
        (worker("return env.ASSETS.fetch(new URL(request.url))"), HOLDS),
        (worker("const url = new URL(request.url); localize(url); return env.ASSETS.fetch(url)"), UNDECIDED),
        (worker("return env.ASSETS.fetch(new URL('/', request.url))"), UNDECIDED),
        (worker("return new Response('User-agent: *\\nDisallow:')"), FAILS),
        ({"public/_worker.js": "import app from 'app'\nexport default app"}, UNDECIDED),
        (on_netlify(LOCKED), FAILS),
        (on_netlify(LOCKED, "{ path: ['/admin*', '/a/:rest*', '/b/(.*)', '/'] }"), HOLDS),
        (on_netlify(LOCKED, "{ path: '/*', excludedPath: '/*.txt' }"), HOLDS),
        (on_netlify(LOCKED, "{ pattern: '^/.*$' }"), FAILS),
        (on_netlify(LOCKED, "{ path: paths() }"), UNDECIDED),
        (on_netlify(LOCKED, "settings()"), UNDECIDED),
        (on_netlify(LOCKED, ""), HOLDS),
        (on_netlify(LOCKED, "") | declared("/*"), FAILS),
        (on_netlify(LOCKED, "") | declared("/api/*"), HOLDS),
        (on_netlify("return new URL('/soon', request.url)"), FAILS),
        (on_netlify(f"if (context.geo.country.code === 'KP') return {DENY}"), HOLDS),
        (
            on_netlify(
                "const page = await context.next()\n"
                "if (!page.headers.get('content-type').includes('html')) return page\n"
                "return new Response(change(await page.text()), page)"
            ),
            HOLDS,
        ),
    ],
)
def test_edge_code(project, files, expected):
    assert outcome(project.lay(VITE | files))[0] == expected


@pytest.mark.parametrize(
    ("upload", "expected"),
    [
        ("aws s3 sync dist s3://a --exclude 'robots.txt'", UNDECIDED),
        ("rsync -a --exclude=/robots.txt dist/ a.com:/srv/www", UNDECIDED),
        ("aws s3 sync dist s3://a --exclude docs/robots.txt", HOLDS),
        (
            "aws s3 sync dist s3://a --exclude robots.txt && aws s3 cp dist/robots.txt s3://a/robots.txt",
            HOLDS,
        ),
    ],
)
def test_an_upload_that_leaves_the_file_out(project, upload, expected):
    workflow = f"on: push\njobs:\n  deploy:\n    steps:\n    - run: npx vite build\n    - run: {upload}\n"
    assert outcome(project.lay(VITE | {".github/workflows/deploy.yml": workflow}))[0] == expected


def test_a_response_that_differs_names_what_may_have_answered(project):
    project.lay(
        VITE | on_vercel("return gate(request)") | {"live.http": "HTTP/1.1 200 OK\n\nUser-agent: *\n"}
    )
    assert (
        "help: it is not known whether crawlers get public/robots.txt"
        in project.run("--response=live.http").out
    )


@pytest.mark.parametrize("config", ['served-by = "public/robots.txt"', '[rules]\nfile-not-served = "off"'])
def test_an_overruled_deploy_is_not_said_to_copy_the_file(project, config):
    steps = (
        "- run: npx vite build\n    - run: sed -i s/a/b/ dist/robots.txt\n    - run: aws s3 sync dist s3://a"
    )
    files = {
        ".github/workflows/deploy.yml": f"on: push\njobs:\n  deploy:\n    steps:\n    {steps}\n",
        "public/robots.txt": "User-agent: *\nDisallow: /\n",
    }
    assert "deploy.yml" in project.lay(VITE | files).run().out
    out = project.lay({"robots-lint.toml": config}).run().out
    assert "blocks-everything" in out and "deploy.yml" not in out and ", and served-by" not in out
