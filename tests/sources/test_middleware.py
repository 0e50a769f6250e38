"""What a middleware does with a crawler's request for /robots.txt."""

import json

import pytest

from robots_lint.sources.middleware.patterns import match_path, match_route
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN

EXPECT = "--expect=/admin must be blocked for Googlebot"
HOLDS, FAILS, UNDECIDED = "", "expectation-failed", "expectation-undecided"
IMPORTS = "import { NextResponse } from 'next/server'\n"
TO_LOGIN = "return NextResponse.redirect(new URL('/login', request.url))"
SIGN_IN = f"{IMPORTS}export default function (request) {{\n  if (!request.cookies.get('id')) {TO_LOGIN}\n}}\n"
ROUTE = "export const GET = () => new Response('User-agent: *\\nDisallow: /admin\\n')\n"


def next_site(version="16", **scripts):
    manifest = json.dumps({"dependencies": {"next": version}, "scripts": scripts})
    return {"package.json": manifest, "public/robots.txt": CLOSED_ADMIN}


def outcome(project, *argv):
    findings = project.run("--format=json", *(argv or [EXPECT])).json["findings"]
    found = [finding for finding in findings if finding["rule"].startswith("expectation-")]
    return (found[0]["rule"], found[0]["message"]) if found else (HOLDS, "")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("/robots.txt", True),
        (r"/robots\.txt", True),
        ("/:path*", True),
        ("/:path+", True),
        ("/:page?", True),
        ("/:name.txt", True),
        ("/robots.:format", True),
        ("/(.*)", True),
        ("/robots{.txt}?", True),
        ("{/:locale}?/robots.txt", True),
        ("/((?!api|_next/static|favicon.ico).*)", True),
        (r"/((?!_next|[^?]*\.(?:html?|js(?!on)|png)).*)", True),
        (r"/((?!api|.*\..*).*)", False),
        ("/((?!api|robots.txt).*)", False),
        ("/((?=api).*)", False),
        ("/", False),
        ("/:a/:b", False),
        ("/(api|trpc)(.*)", False),
        ("/admin/:path*", False),
        ("/((?:.|.|.|.|.|.|.|.|.|.|.|.|.|.|.|.|.|.|.|.)*!)", False),  # which a backtracking engine never ends
        ("/((a|b).*)", None),
        ("/(a", None),
        ("/{a", None),
        ("/*", None),
        ("/:", None),
        ("/((?<!a).*)", None),
    ],
)
def test_patterns(source, expected):
    assert match_path(source, "/robots.txt").is_match is expected


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({"has": [{"type": "cookie", "key": "id"}]}, False),
        (
            {"missing": [{"type": "header", "key": "next-router-prefetch"}, {"type": "query", "key": "a"}]},
            True,
        ),
        ({"has": [{"type": "header", "key": "User-Agent", "value": ".*bot.*"}]}, True),
        ({"has": [{"type": "header", "key": "user-agent", "value": ".*Trident.*"}]}, False),
        ({"has": [{"type": "header", "key": "x-forwarded-proto", "value": "http"}]}, None),
        ({"has": [{"type": "host", "value": "a.com"}]}, None),
        ({"has": object()}, None),
    ],
)
def test_conditions(conditions, expected):
    assert match_route({"source": "/:path*", **conditions}).is_match is expected


@pytest.mark.parametrize(
    ("body", "expected", "words"),
    [
        ("return NextResponse.next()", HOLDS, ""),
        (TO_LOGIN, FAILS, "redirects /robots.txt to /login"),
        ("return Response.redirect('https://id.a.com', 302)", FAILS, "to id.a.com/"),
        ("return NextResponse.redirect(new URL('login', request.nextUrl))", FAILS, "to /login"),
        ("return NextResponse.redirect(`${request.nextUrl.origin}/in?to=${path}`)", FAILS, "to /in"),
        ("return NextResponse.redirect(process.env.LOGIN)", UNDECIDED, "LOGIN"),
        (
            "return NextResponse.rewrite(new URL('/soon', request.url))",
            FAILS,
            "rewrites /robots.txt to /soon",
        ),
        ("return NextResponse.rewrite(request.nextUrl)", HOLDS, ""),
        ("return NextResponse.next({ request })", HOLDS, ""),
        ("return NextResponse.next(request)", HOLDS, ""),
        (f"try {{ (host || '').split(':')[0].toLowerCase() }} catch {{ {TO_LOGIN} }}", HOLDS, ""),
        (f"try {{ host.split(':')[1].toLowerCase() }} catch {{ {TO_LOGIN} }}", FAILS, "to /login"),
        ("return NextResponse.next({ status: 503 })", UNDECIDED, "status 503"),
        ("return NextResponse.rewrite(request.nextUrl, { status: 404 })", UNDECIDED, "status 404"),
        (
            "const url = request.nextUrl.clone(); localize(url); return NextResponse.rewrite(url)",
            UNDECIDED,
            "localize(url)",
        ),
        ("localize(request); return NextResponse.rewrite(request.nextUrl.href)", UNDECIDED, "localize"),
        ("return NextResponse.redirect(new URL(path + '/', request.url))", UNDECIDED, "to /robots.txt/"),
        ("return NextResponse.rewrite(new URL(path, process.env.BACKEND))", UNDECIDED, "not read"),
        ("return NextResponse.rewrite('https://cms.a.com/robots.txt')", UNDECIDED, "cms.a.com/robots.txt"),
        ("return NextResponse.redirect('https://b.com' + path)", UNDECIDED, "b.com/robots.txt"),
        ("if (!request.headers.has('authorization')) return new Response('', { status: 401 })", FAILS, "401"),
        ("return NextResponse.json({}, { status: 403 })", FAILS, "403"),
        ("return NextResponse.json({})", FAILS, "JSON"),
        ("return new Response('', options())", UNDECIDED, "status"),
        ("return new Response(await page())", UNDECIDED, "page()"),
        ("return 'text'", UNDECIDED, "other than a Response"),
        ("throw new Error('no')", FAILS, "throws an error"),
        ("return request.cookies.get('a').value", UNDECIDED, "undefined"),
        ("if (!process.env.KEY) throw new Error('no key')", HOLDS, ""),
        (f"if (!process.env.NEXT_PUBLIC_SUPABASE_URL) return; {TO_LOGIN}", FAILS, "to /login"),
        (f"if (!process.env.SUPABASE_URL || !process.env.SUPABASE_ANON_KEY) {TO_LOGIN}", HOLDS, ""),
        (f"if (!process.env.BASIC_AUTH_SECRET) return; {TO_LOGIN}", UNDECIDED, "BASIC_AUTH_SECRET"),
        (f"if (['CN', 'RU'].includes(request.headers.get('x-vercel-ip-country'))) {TO_LOGIN}", HOLDS, ""),
        (f"if (request.headers.get('x-forwarded-for') !== '10.0.0.1') {TO_LOGIN}", FAILS, "to /login"),
        (f"if (request.nextUrl.searchParams.size) {TO_LOGIN}", HOLDS, ""),
        (
            f"const response = NextResponse.next(); if (response.ok) return response.clone(); {TO_LOGIN}",
            HOLDS,
            "",
        ),
        (f"if (host.split('.')[0] === 'admin' || host.startsWith('staging.')) {TO_LOGIN}", HOLDS, ""),
        (f"if (host.endsWith('.vercel.app')) {TO_LOGIN}", HOLDS, ""),
        (f"if (host.startsWith('www.')) {TO_LOGIN}", UNDECIDED, "www."),
        ("if (host === 'status.a.com') return NextResponse.redirect('https://a.com/status')", HOLDS, ""),
        ("if (host === 'www.a.com') return NextResponse.redirect('https://a.com/login')", UNDECIDED, "www."),
        ("if (host === 'a.com') return NextResponse.redirect('https://a.com/login')", UNDECIDED, "a.com"),
        ("if (host === 'shop.a.com') return NextResponse.redirect('https://id.a.com/')", UNDECIDED, "shop."),
        (f"if (host !== 'admin.a.com') {TO_LOGIN}", UNDECIDED, "admin.a.com"),
        ("if (!(await limit(request)).success) return new Response('', { status: 429 })", HOLDS, ""),
        ("if (host.startsWith('www.')) return NextResponse.redirect(`https://a.com${path}`, 308)", HOLDS, ""),
        (
            "const url = request.nextUrl.clone(); "
            "if (url.protocol !== 'https:') { url.protocol = 'https:'; return NextResponse.redirect(url) }",
            HOLDS,
            "",
        ),
        ("if (process.env.MOVED) return NextResponse.redirect(`https://b.com${path}`)", UNDECIDED, "MOVED"),
        (f"if (host !== 'a.com') {TO_LOGIN}", UNDECIDED, "host"),
        (f"if (process.env.VERCEL_ENV === 'preview') {TO_LOGIN}", HOLDS, ""),
        (f"if (!(await isOpen(request))) {TO_LOGIN}", UNDECIDED, "takes /robots.txt"),
        (f"track(request); if (request.nextUrl.pathname.startsWith('/app')) {TO_LOGIN}", HOLDS, ""),
        ("const response = NextResponse.next(); secure(response); return response", HOLDS, ""),
        ("return wrap(request)", UNDECIDED, "wrap(request)"),
        (
            "let response = NextResponse.next(); "
            "if (closed()) response = new Response('', { status: 503 }); return response",
            UNDECIDED,
            "closed()",
        ),
        (f"if (request.url.includes('/admin') || request.url.endsWith('/')) {TO_LOGIN}", HOLDS, ""),
        (f"if (request.url.includes('robots')) return; {TO_LOGIN}", HOLDS, ""),
        (rf"if (path.match(/\.(\w+)$/)?.[1] === 'txt') return; {TO_LOGIN}", HOLDS, ""),
        (f"if (new RegExp('^/(a|b)').exec(path) || path.match(/z/g)) {TO_LOGIN}", HOLDS, ""),
        (f"if (path.substring(path.lastIndexOf('.')) === '.txt') return; {TO_LOGIN}", HOLDS, ""),
        (f"if (decodeURIComponent(path).split('/', 2)[1] === 'app') {TO_LOGIN}", HOLDS, ""),
        (f"if (Number(request.headers.get('content-length')) > parseInt('9', 10)) {TO_LOGIN}", HOLDS, ""),
        (f"if (new URLPattern({{ pathname: '/app/*?' }}).exec(request.url)) {TO_LOGIN}", HOLDS, ""),
        (
            f"if (request.nextUrl.searchParams.has('a') || request.cookies.getAll().length) {TO_LOGIN}",
            HOLDS,
            "",
        ),
        (f"if (/curl/i.test(new Headers(request.headers).get('User-Agent'))) {TO_LOGIN}", HOLDS, ""),
        (
            "const response = NextResponse.next(); "
            + "".join(f"if (process.env.A{n}) response.headers.set('a', '{n}'); " for n in range(20))
            + "if (response instanceof Response) return response; return 1",
            HOLDS,
            "",
        ),
    ],
)
def test_what_the_body_does(project, body, expected, words):
    start = "const path = request.nextUrl.pathname, host = request.headers.get('host')"
    code = f"{IMPORTS}export async function proxy(request) {{\n  {start}\n  {body}\n}}\n"
    rule, message = outcome(project.lay(next_site() | {"proxy.ts": code}))
    assert rule == expected and words in message


CLERK = "import { authMiddleware, clerkMiddleware, createRouteMatcher } from '@clerk/nextjs/server'\n"
WITH_AUTH = "import { withAuth } from 'next-auth/middleware'\n"
AUTH = "import NextAuth from 'next-auth'\nconst { auth } = NextAuth(%s)\nexport default %s"
INTL = "import create from 'next-intl/middleware'\nexport default create({ defaultLocale: 'en', %s })"
SUPABASE = """import { createServerClient } from '@supabase/ssr'
export default async function (request) {
  let response = NextResponse.next({ request })
  const client = createServerClient('', '', { cookies: { setAll() { response = NextResponse.next() } } })
  const { data } = await client.auth.%s
  return response
}"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (CLERK + "export default clerkMiddleware()", HOLDS),
        (CLERK + "export default (request, event) => clerkMiddleware(request, event)", HOLDS),
        (CLERK + "export default clerkMiddleware((auth) => { auth().protect() })", FAILS),
        (CLERK + "export default clerkMiddleware(async (auth) => (await auth()).redirectToSignIn())", FAILS),
        (
            CLERK + "export default clerkMiddleware(async (auth) => { if (on()) await auth.protect() })",
            UNDECIDED,
        ),
        (
            CLERK + "export default clerkMiddleware((auth) => { for (const a of all()) auth.protect() })",
            UNDECIDED,
        ),
        *(
            (
                f"{CLERK}const isOpen = createRouteMatcher({routes})\n"
                "export default clerkMiddleware(async (auth, req) => { if (!isOpen(req)) await auth.protect() })",
                expected,
            )
            for routes, expected in (
                ("['/', '/sign-in(.*)']", FAILS),
                ("['/', '/robots.txt']", HOLDS),
                ("/txt$/", HOLDS),
                ("[process.env.OPEN + '']", UNDECIDED),
            )
        ),
        (CLERK + "export default clerkMiddleware((auth) => { auth().redirectToSignIn() })", FAILS),
        (CLERK + "export default authMiddleware({ publicRoutes: ['/'] })", HOLDS),
        (CLERK + "export default authMiddleware({ ignoredRoutes: ['/api(.*)'] })", FAILS),
        (CLERK + "export default authMiddleware({ ignoredRoutes: '/a', publicRoutes: '/(.*)' })", HOLDS),
        ("export { default } from 'next-auth/middleware'", FAILS),
        (WITH_AUTH + "export default withAuth({ pages: { signIn: '/in' } })", FAILS),
        (WITH_AUTH + "export default withAuth(() => {}, { callbacks: { authorized: () => true } })", HOLDS),
        (WITH_AUTH + "export default withAuth({ callbacks: { authorized: ({ token }) => !!token } })", FAILS),
        (AUTH % ("{}", "auth"), HOLDS),
        (AUTH % ("{ callbacks: { authorized: ({ auth }) => !!auth?.user } }", "auth"), FAILS),
        (AUTH % ("{ callbacks: { authorized: () => false } }", "auth(() => {})"), HOLDS),
        (AUTH % ("() => ({})", f"auth((request) => {{ if (!request.auth) {TO_LOGIN} }})"), FAILS),
        (AUTH % ("{}", f"async (request) => {{ if (await auth()) {TO_LOGIN} }}"), HOLDS),
        (INTL % "", FAILS),
        (INTL % "localePrefix: { mode: 'as-needed' }", FAILS),
        (SUPABASE % f"getUser(); if (!data.user) {TO_LOGIN}", FAILS),
        (SUPABASE % f"getClaims(); if (data?.claims) {TO_LOGIN}", HOLDS),
        (
            "import { getSessionCookie } from 'better-auth/cookies'\n"
            f"export default (request) => {{ if (!getSessionCookie(request)) {TO_LOGIN} }}",
            FAILS,
        ),
        (
            "import * as jose from 'jose'\n"
            f"export default async (request) => {{ try {{ await jose.jwtVerify() }} catch {{ {TO_LOGIN} }} }}",
            FAILS,
        ),
        *(
            (
                f"import {{ rewritePath }} from 'fumadocs-core/negotiation'\n"
                f"export default (request) => {{ if (rewritePath('{source}').rewrite('/robots.txt')) {TO_LOGIN} }}",
                expected,
            )
            for source, expected in (("/docs{/*path}", HOLDS), ("{/*path}", UNDECIDED))
        ),
        ("import other from 'other'\nexport default other()", UNDECIDED),
        ("export default (", UNDECIDED),
    ],
)
def test_packages(project, code, expected):
    assert outcome(project.lay(next_site() | {"middleware.ts": IMPORTS + code}))[0] == expected


def test_an_unknown_middleware_is_named_as_the_user_wrote_it(project):
    project.lay(next_site() | {"middleware.ts": "import guard from 'guard'\nexport default guard({ a: 1 })"})
    assert "`guard({ a: 1 })` is not known" in outcome(project)[1]


@pytest.mark.parametrize(
    ("matcher", "expected"),
    [
        ("'/app/:path*'", HOLDS),
        ("['/app', { source: '/(.*)', missing: [{ type: 'header', key: 'purpose' }] }]", FAILS),
        ("[{ source: '/(.*)', has: [{ type: 'host', value: 'app.a.com' }] }]", UNDECIDED),
        ("paths()", UNDECIDED),
        ("process.env.A ? '/a' : '/:a'", UNDECIDED),
    ],
)
def test_the_matcher(project, matcher, expected):
    project.lay(next_site() | {"middleware.js": f"{SIGN_IN}export const config = {{ matcher: {matcher} }}"})
    assert outcome(project)[0] == expected


@pytest.mark.parametrize(
    ("files", "name", "expected"),
    [
        (next_site("15"), "proxy.js", HOLDS),
        (next_site("latest"), "proxy.js", FAILS),
        (next_site("15") | {"src/app/page.js": ""}, "src/middleware.js", FAILS),
        (next_site("15") | {"src/app/page.js": ""}, "middleware.js", HOLDS),
        (next_site("15", build="next build --turbopack") | {"src/app/page.js": ""}, "middleware.js", FAILS),
        (next_site("16") | {"src/app/page.js": ""}, "middleware.js", FAILS),
        (next_site("16", build="next build --webpack") | {"app/page.js": ""}, "src/proxy.js", HOLDS),
        (next_site() | {"next.config.js": "export default { output: 'export' }"}, "proxy.js", HOLDS),
        (
            next_site() | {"next.config.js": "export default { pageExtensions: ['page.js'] }"},
            "proxy.js",
            HOLDS,
        ),
        (next_site() | {"next.config.js": "export default { pageExtensions: all() }"}, "proxy.js", FAILS),
    ],
)
def test_which_file_is_loaded(project, files, name, expected):
    assert outcome(project.lay(files | {name: SIGN_IN}))[0] == expected


def test_a_matcher_is_read_whatever_the_rest_of_the_file_does(project):
    code = f"import './setup'\n{SIGN_IN}export const config: Config = {{ matcher: '/app' }}"
    assert outcome(project.lay(next_site() | {"proxy.ts": code, "setup.ts": "eval(a)"})) == (HOLDS, "")


def test_a_text_of_its_own_is_the_source_where_it_answers(project):
    code = """export default (request) => {
  if (process.env.VERCEL_ENV !== 'production' && request.nextUrl.pathname === '/robots.txt') {
    return new Response('User-agent: *\\nDisallow: /\\n')
  }
}"""
    project.lay(next_site() | {"proxy.js": code})
    assert outcome(project, "--expect=/blog must be allowed for Googlebot") == (HOLDS, "")
    assert project.run("show", "--environment=staging").out == "User-agent: *\nDisallow: /\n"


def test_a_rewrite_is_followed_through_a_dynamic_segment(project):
    body = "return NextResponse.rewrite(new URL(`/${request.headers.get('host')}/robots.txt`, request.url))"
    files = {
        "proxy.js": f"{IMPORTS}export default (request) => {{ {body} }}",
        "public/robots.txt": "User-agent: *\n",
    }
    project.lay(next_site() | files | {"app/[site]/robots.txt/route.js": ROUTE})
    assert outcome(project) == (HOLDS, "")


def test_the_config_settles_a_condition(project):
    code = f"{IMPORTS}export default (request) => {{ if (process.env.CLOSED) {TO_LOGIN} }}"
    project.lay(next_site() | {"proxy.js": code})
    assert "CLOSED = false" in project.run(EXPECT).out
    project.write("robots-lint.toml", "[environments.production]\nCLOSED = false\n")
    assert outcome(project) == (HOLDS, "")


def test_the_hook_stops_a_commit_that_adds_a_middleware(repo):
    site = {f"web/{name}": text for name, text in next_site().items()}
    repo.lay(site | {"web/robots-lint.toml": EXPECT_ADMIN, "web/proxy.js": "export default () => {}"})
    repo.lay({"web/proxy.js": None}).commit()
    assert "redirects /robots.txt to /login" in repo.stage({"web/proxy.js": SIGN_IN}).stops()[0]
    assert ("web/proxy.js", 3, FAILS) in repo.findings("--pre-commit")


def test_diff_does_not_call_a_new_unknown_middleware_no_change(repo):
    repo.lay(next_site()).commit()
    repo.write("proxy.js", "export { default } from 'guard'")
    assert "public/robots.txt is undecided: proxy.js" in repo.error("diff", "--base=HEAD")
    repo.commit()
    assert repo.run("diff", "--base=HEAD").code == 0


def test_the_hook_stops_that_with_no_config_and_follows_imports(repo):
    code = (
        f"{IMPORTS}import {{ open }} from '../open'\nexport default (request) => {{ if (!open) {TO_LOGIN} }}"
    )
    repo.lay({f"web/{name}": text for name, text in next_site().items()})
    repo.lay({"web/proxy.js": code, "open.js": "export const open = true"}).commit()
    assert repo.stage({"open.js": "export const open = false"}).stops()
    assert {(path, line) for path, line, _ in repo.findings("--pre-commit")} == {("web/proxy.js", 3)}


KIT = {"package.json": '{"devDependencies": {"@sveltejs/kit": "^2.0.0"}}'}
KIT_ROUTE = "src/routes/(site)/robots.txt/+server.js"
HOOK = """import { error, redirect } from '@sveltejs/kit'
import { sequence } from '@sveltejs/kit/hooks'
import { SvelteKitAuth } from '@auth/sveltekit'
import { paraglideMiddleware } from '$lib/paraglide/server'
const locale = ({ event, resolve }) => paraglideMiddleware(event.request, () => resolve(event))
async function guard({ event, resolve }) {
  %s
  return resolve(event)
}
export const handle = sequence(locale, SvelteKitAuth({}).handle, guard)
"""
REDIRECTS = "if (!(await event.locals.auth())) redirect(303, '/login')"


@pytest.mark.parametrize(
    ("statement", "files", "expected"),
    [
        (REDIRECTS, {KIT_ROUTE: ROUTE}, FAILS),
        (REDIRECTS, {KIT_ROUTE: ROUTE + "export const prerender = true"}, HOLDS),
        (REDIRECTS, {"static/robots.txt": CLOSED_ADMIN}, HOLDS),
        ("if (event.route.id.startsWith('/(site)')) throw error(401)", {KIT_ROUTE: ROUTE}, FAILS),
        ("if (event.route.id.startsWith('/(app)')) throw error(401)", {KIT_ROUTE: ROUTE}, HOLDS),
        ("if (isClosed()) error(503)", {KIT_ROUTE: ROUTE}, UNDECIDED),
        (
            "const page = await resolve(event); return new Response(page.body, page)",
            {KIT_ROUTE: ROUTE},
            HOLDS,
        ),
        (
            "if (event.url.pathname === '/robots.txt') return new Response('User-agent: *\\nDisallow: /a')",
            {},
            HOLDS,
        ),
    ],
)
def test_the_hook_of_sveltekit(repo, statement, files, expected):
    repo.stage(KIT | files | {"src/hooks.server.js": HOOK % statement})
    assert outcome(repo)[0] == expected
    if expected == FAILS:
        assert ("src/hooks.server.js", 7, FAILS) in repo.findings(EXPECT)


ASTRO = {"package.json": '{"dependencies": {"astro": "^5.0.0"}}', "src/pages/robots.txt.js": ROUTE}
ON_DEMAND = {"astro.config.mjs": "export default { output: 'server' }"}


@pytest.mark.parametrize(
    ("files", "body", "expected"),
    [
        (ON_DEMAND, "context.cookies.has('id') ? next() : context.redirect('/login')", FAILS),
        (ON_DEMAND, "next('/soon')", FAILS),
        (ON_DEMAND, "context.url.pathname === '/a' ? context.rewrite('/b') : next()", HOLDS),
        ({}, "context.redirect('/login')", HOLDS),
    ],
)
def test_the_middleware_of_astro(project, files, body, expected):
    code = f"""import {{ defineMiddleware, sequence }} from 'astro:middleware'
export const onRequest = sequence((context, next) => next(), defineMiddleware((context, next) => {body}))"""
    assert outcome(project.lay(ASTRO | files | {"src/middleware.ts": code}))[0] == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("setHeader(event, 'a', 'b')", HOLDS),
        ("if (getRequestURL(event).pathname.startsWith('/api')) throw createError({ status: 401 })", HOLDS),
        ("if (!getHeader(event, 'authorization')) throw createError({ statusCode: 401 })", FAILS),
        ("if (!getCookie(event, 'id')) await sendRedirect(event, '/login')", FAILS),
        ("if (isClosed()) await sendRedirect(event, '/soon')", UNDECIDED),
        ("event.node.res.writeHead(302, { Location: '/soon' }); event.node.res.end()", FAILS),
    ],
)
def test_the_middleware_of_nuxt(project, body, expected):
    files = {
        "package.json": '{"dependencies": {"nuxt": "^3.0.0"}}',
        "server/routes/robots.txt.ts": "export default defineEventHandler(() => 'User-agent: *\\nDisallow: /a')",
        "server/middleware/auth.ts": f"export default defineEventHandler(async (event) => {{ {body} }})",
    }
    assert outcome(project.lay(files))[0] == expected
    assert outcome(project.lay({"public/robots.txt": CLOSED_ADMIN}))[0] == HOLDS


def test_a_config_marks_a_site_whose_packages_are_listed_above_it(repo):
    site = {"next.config.ts": "export default {}", "public/robots.txt": CLOSED_ADMIN}
    repo.stage(
        {"package.json": next_site()["package.json"]} | {f"apps/web/{name}": site[name] for name in site}
    )
    assert outcome(repo) == (HOLDS, "")
    assert ("apps/web/proxy.ts", 3, FAILS) in repo.stage({"apps/web/proxy.ts": SIGN_IN}).findings(EXPECT)
