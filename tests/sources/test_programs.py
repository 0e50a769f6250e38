"""What Next.js, next-sitemap and route handlers make of a program, and the files that it imports."""

import pytest

from tests.support import CLOSED_ADMIN

SITEMAP_END = "# Host\nHost: https://a.com\n\n# Sitemaps\nSitemap: https://a.com/sitemap.xml\n"


def next_app(result, head=""):
    return {"app/robots.ts": f"{head}export default function robots() {{\n  return {result}\n}}\n"}


def next_sitemap(options, more=""):
    config = f"siteUrl: 'https://a.com', generateRobotsTxt: true, {more}\nrobotsTxtOptions: {options}"
    return {"next-sitemap.config.js": f"module.exports = {{ {config} }}\n"}


def texts(project):
    return [None if each["undecided"] else each["text"] for each in project.variants()]


@pytest.mark.parametrize(
    ("files", "text"),
    [
        (
            next_app(
                "{ sitemap: ['s', 't'], host: 'h', rules: { crawlDelay: 2, disallow: '/b', allow: ['/a'] } }"
            ),
            "User-Agent: *\nAllow: /a\nDisallow: /b\nCrawl-delay: 2\n\nHost: h\nSitemap: s\nSitemap: t\n",
        ),
        (
            next_app("{ rules: [{ userAgent: ['A', 'B'], allow: [], disallow: '', crawlDelay: 0 }] }"),
            "User-Agent: A\nUser-Agent: B\n\n",
        ),
        (next_app("{ rules: { userAgent: [], disallow: [''] } }"), "Disallow: \n\n"),
        (
            next_app("{ rules: { other: { A: ['a', 'b'], B: 1, C: null } } }"),
            "User-Agent: *\nA: a\nA: b\nB: 1\n\n",
        ),
        (next_app("{ rules: {}, host: process.env.HOST }"), "User-Agent: *\n\nHost: ${process.env.HOST}\n"),
        (
            next_app("{ rules: {}, sitemap: new URL('/s.xml', 'https://a.com/b').href }"),
            "User-Agent: *\n\nSitemap: https://a.com/s.xml\n",
        ),
        (next_app("{ rules: [...more] }"), None),
        (next_app("{ rules: { other: { ...more } } }"), None),
        (next_app("rules()"), None),
        (next_app("'text'"), None),
        (next_sitemap("{}", "exclude: ['/a'],"), "# *\nUser-agent: *\nAllow: /\n\n" + SITEMAP_END),
        (
            next_sitemap(
                "{ policies: [{ userAgent: ['A', 'B'], disallow: '', crawlDelay: 1 }, { allow: '/' }] }"
            ),
            "# A,B\nUser-agent: A,B\nDisallow: \nCrawl-delay: 1\n\n# undefined\nUser-agent: undefined\nAllow: /\n\n"
            + SITEMAP_END,
        ),
        (
            next_sitemap("{ policies: [], includeNonIndexSitemaps: true, additionalSitemaps: ['s'] }"),
            SITEMAP_END + "Sitemap: https://a.com/sitemap-0.xml\nSitemap: s\n",
        ),
        (
            next_sitemap(
                "{ policies: [], transformRobotsTxt: async (_, text) => text.replace('# Host\\n', '') }"
            ),
            SITEMAP_END.removeprefix("# Host\n"),
        ),
        (next_sitemap("{ policies: [...more] }"), None),
        (next_sitemap("options()"), None),
    ],
)
def test_the_serialisers(project, files, text):
    assert texts(project.lay(files)) == [text]


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        (
            next_app(
                "{ rules: [\n{ userAgent: '*', disallow: '' },\n{ userAgent: 'GPTBot', disallow: '/' }] }"
            ),
            'allow: "/", as Next.js prints nothing for disallow: ""',
        ),
        (next_app("{ rules: {\nuserAgent: 'GPTBot, CCBot',\ndisallow: '/' } }"), "give userAgent a list"),
        (
            next_sitemap("{ policies: [\n{ userAgent: ['GPTBot', 'CCBot'],\ndisallow: '/' }] }"),
            "give each crawler a policy of its own",
        ),
    ],
)
def test_a_quirk_is_found_on_the_source_line_with_advice_in_its_language(project, files, advice):
    findings = project.lay(files).run("--format=json").json["findings"]
    assert [each["line"] for each in findings if advice in each["help"]][:1] == [3]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("src/pages/robots.txt.ts", "export const GET = () => new Response(TEXT, { status: 200 })"),
        ("src/pages/robots.txt.js", "export async function get() { return { body: TEXT } }"),
        (
            "src/routes/robots.txt/+server.ts",
            "import { text } from '@sveltejs/kit'\nexport const GET = () => text(TEXT)",
        ),
        ("app/routes/[robots.txt].tsx", "export const loader = () => new Response(TEXT, { headers: {} })"),
        (
            "app/routes/robots[.]txt.ts",
            "function load() { return new Response(TEXT) }\nexport { load as loader }",
        ),
        (
            "app/robots.txt/route.ts",
            "import { NextResponse } from 'next/server'\nexport function GET() { return new NextResponse(TEXT) }",
        ),
        (
            "server/routes/robots.txt.get.ts",
            "export default defineEventHandler(event => { setHeader(event, 'a', 'b'); return TEXT })",
        ),
    ],
)
def test_route_handlers(project, name, code):
    project.write(name, f"const TEXT = `{CLOSED_ADMIN}`\n{code}\n")
    (source,) = project.run("show", "--format=json").json["sources"]
    assert (source["path"], source["kind"], texts(project)) == (name, "route", [CLOSED_ADMIN])


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("export const GET = () => new Response('a', { status: 404 })", "answers with status 404"),
        (
            "export const GET = () => new Response('a', { status: 500 })",
            "status 500, so crawlers ignore its text",
        ),
        ("export const GET = () => new Response('a', { status: 302 })", "follow the redirect"),
        ("export const GET = () => new Response('a', { status: 204 })", "answers with status 204"),
        (
            "export const GET = () => new Response('a', { status: process.env.S })",
            "status that it answers with",
        ),
        (
            "export const GET = () => new Response('a', init); import init from 'a'",
            "status that it answers with",
        ),
        ("export const get = () => ({ status: 404, body: 'a' })", "answers with status 404"),
        ("export const GET = () => { throw new Response('a', { status: 410 }) }", "answers with status 410"),
        ("export const GET = () => { throw go('/') }; import { go } from 'a'", "ends it without a text"),
        (
            "export const GET = () => { notFound(); return new Response('a') }; import { notFound } from 'a'",
            "`notFound()` may change the response",
        ),
        (
            "export default eventHandler(e => { setResponseStatus(e, 404); return 'a' })",
            "may change the response",
        ),
        (
            "export default eventHandler(e => { e.node.res.statusCode = 404; return 'a' })",
            "may change the response",
        ),
        ("export const GET = () => { throw new Error('no') }", "always ends with an error"),
        ("export const GET = () => 1", "something other than text"),
        ("export const POST = () => new Response('a')", "exports no function"),
        ("export { GET } from 'library'", "`GET`"),
    ],
)
def test_a_handler_that_gives_no_known_text(project, code, reason):
    project.write("app/robots.txt/route.ts", code)
    (variant,) = project.variants()
    assert reason in variant["undecided"]
    assert project.findings() == [("app/robots.txt/route.ts", 1, "source-undecided")]


@pytest.mark.parametrize("result", ["{ rules: f(1 }", "{ rules: @@ }", "{ rules: await {} }"])
def test_a_syntax_error(project, result):
    assert project.lay(next_app(result)).findings() == [("app/robots.ts", 2, "syntax-error")]
    assert project.run("--expect=/ must be allowed for *").code == 1


PATH = "export const path = '/a'"
NAMED = "import { path } from '../lib/a'"
ALIAS = "import { path } from '@/a'"
PATHS = '{"compilerOptions": {\n// a comment\n"paths": {"*": ["no/*"], "@/*": ["no/*", "./lib/*"],},},}'


def imported(project, head, files):
    project.lay(next_app("{ rules: { disallow: path } }", head + "\n") | files)
    return texts(project)


@pytest.mark.parametrize(
    ("head", "files"),
    [
        (NAMED, {"lib/a.ts": PATH}),
        (NAMED, {"lib/a/index.js": "exports.path = '/a'"}),
        (NAMED, {"lib/a.ts": "export * from './b'\nexport * from './c'", "lib/b.ts": "", "lib/c.ts": PATH}),
        (NAMED, {"lib/a.ts": "export { b as path } from './b'", "lib/b.ts": "export const b = '/a'"}),
        ("import { path } from '../lib/a.js'", {"lib/a.ts": PATH}),
        ("import path from '../lib/a'", {"lib/a.ts": "let a = '/'\na += 'a'\nexport default a"}),
        ("import * as a from '../lib/a'\nconst { path } = a", {"lib/a.ts": PATH}),
        ("import { f } from '../lib/a'\nconst path = f('a')", {"lib/a.ts": "export const f = x => `/${x}`"}),
        ("import { path } from '../a.json'", {"a.json": '{"path": "/a"}'}),
        ("const { path } = require('../a')", {"a.js": "module.exports = { path: '/a' }"}),
        ("const { path } = await import('../a')", {"a.js": PATH}),
        (ALIAS, {"lib/a.ts": PATH, "tsconfig.json": PATHS}),
        (ALIAS, {"lib/a.ts": PATH, "jsconfig.json": '{"extends": "./base"}', "base.json": PATHS}),
        (
            "import { path } from 'a'",
            {"lib/a.ts": PATH, "tsconfig.json": '{"compilerOptions": {"baseUrl": "lib"}}'},
        ),
        ("import { path } from '$lib/a'", {"src/lib/a.ts": PATH}),
    ],
)
def test_imports(project, head, files):
    assert imported(project, head, files) == ["User-Agent: *\nDisallow: /a\n\n"]
    findings = project.findings("--expect=/a must be allowed for *")
    assert [(path, rule) for path, _, rule in findings] == [("app/robots.ts", "expectation-failed")]


@pytest.mark.parametrize(
    ("head", "files"),
    [
        (NAMED, {}),
        (NAMED, {"lib/a.ts": "export const other = 1"}),
        (NAMED, {"lib/a.ts": PATH + "\nconst = ("}),
        (NAMED, {"lib/a.ts": "export let path = '/a'\nwhile (Math.random()) path += 'a'"}),
        (NAMED, {"lib/a.ts": "export * from './a'"}),
        (NAMED, {"lib/a.ts": "export const path = other, other = path"}),
        (ALIAS, {"lib/a.ts": PATH, "tsconfig.json": "{ not json"}),
        ("const { path } = require('library')", {}),
        ("import { path } from '../node_modules/a'", {"node_modules/a.js": PATH}),
        ("import { path } from '../../a'", {"../a.ts": PATH}),
    ],
)
def test_imports_that_are_not_followed(repo, head, files):
    assert imported(repo, head, files) == [None]


SITE = "import { site } from '../lib/a'"
HAS_SITE = "export const site = { url: 'https://a.com' }"


def with_sitemap(repo, head, files):
    repo.lay(next_app("{ rules: { disallow: '/a' }, sitemap: site.url }", head + "\n") | files)
    return [variant["undecided"] for variant in repo.variants()]


@pytest.mark.parametrize(
    ("head", "files", "reason"),
    [
        (SITE, {}, 'an import names "../lib/a", which is missing'),
        (SITE, {"lib/a.test.ts": "", "lib/a/b.ts": ""}, "is missing"),
        ("import { site } from '../site.config'", {}, "is missing"),
        ("import site from '../site.json'", {}, "is missing"),
        ("import { site } from '@/a'", {"lib/b.ts": "", "tsconfig.json": PATHS}, "is missing"),
        ("const { site } = require('../a')", {}, "the file is missing"),
        ("const { site } = await import('../a')", {}, "the file is missing"),
        (SITE, {"lib/a.ts": HAS_SITE + "\nexport * from './b'"}, 'in "a.ts" names "./b"'),
        (SITE, {"lib/a.ts": PATH}, "which has no export `site`"),
        (SITE, {"lib/a.ts": "export type site = 1"}, "has no export `site`"),
        (SITE, {"lib/a.js": "exports.other = 1"}, "has no export `site`"),
        (SITE, {"lib/a.ts": "export * from './b'", "lib/b.ts": PATH}, "has no export `site`"),
        (SITE, {"lib/a.ts": "export { site } from './b'", "lib/b.ts": PATH}, "has no export `site`"),
        ("import site from '../lib/a'", {"lib/a.ts": HAS_SITE}, "has no export `default`"),
        (
            SITE,
            {"lib/a.ts": HAS_SITE + "\nimport { b } from './b'\nconst later = () => b", "lib/b.ts": PATH},
            'in "a.ts" names "./b", which has no export `b`',
        ),
    ],
)
def test_an_import_that_fails_the_build(repo, head, files, reason):
    (doubt,) = with_sitemap(repo, head, files)
    assert reason in doubt


@pytest.mark.parametrize(
    ("head", "files"),
    [
        (SITE, {".gitignore": "lib/"}),
        (SITE, {".gitignore": "/lib/a.ts", "lib/b.ts": ""}),
        (SITE, {".gitignore": "/lib/a/", "lib/b.ts": ""}),
        (SITE, {"lib/a.d.ts": "export const site: any"}),
        (SITE, {"lib/a/package.json": '{"main": "b.js"}'}),
        ("import { site } from '../.velite'", {}),
        ("import { site } from '../__generated__/site'", {}),
        ("import { site } from '../site.gen'", {}),
        ("import { site } from '@/a'", {}),
        ("import site from '../a.yaml'", {"a.yaml": ""}),
        ("import site from '../a.txt?raw'", {"a.txt": ""}),
        ("import site from './a.module.css'\nimport './b.css'", {}),
        (SITE, {"lib/a.ts": "export * from 'library'"}),
        (SITE, {"lib/a.ts": "export declare const site: any"}),
        (SITE, {"lib/a.ts": "export namespace site { export const url = 'a' }"}),
        (SITE, {"lib/a.ts": "namespace site { export const url = 'a' }\nexport { site }"}),
        (SITE, {"lib/a.ts": "export = { site: {} }"}),
        (SITE, {"lib/a.js": "module.exports = () => {}; module.exports.site = {}"}),
        (SITE, {"lib/a.js": "Object.defineProperty(exports, 'site', { value: {} })"}),
        (SITE + "\nimport { Gone } from './gone'\nlet a: Gone", {"lib/a.ts": HAS_SITE}),
        (
            "import { site, Kind } from '../lib/a'\nlet a: Kind",
            {"lib/a.ts": HAS_SITE + "\nexport type Kind = 1"},
        ),
        (
            SITE,
            {
                "lib/a.ts": HAS_SITE + "\nimport { A } from './b'\nexport { A }\nexport { B } from './b'",
                "lib/b.ts": "export type A = 1\nexport interface B {}",
            },
        ),
        (
            "import { site, A } from '../lib/a'\nconst f = (A: A) => A",
            {"lib/a.ts": HAS_SITE + "\nexport type A = 1"},
        ),
        (SITE + "\nimport('./optional').catch(() => {})", {"lib/a.ts": HAS_SITE}),
    ],
)
def test_an_import_that_a_build_can_satisfy_leaves_the_rules_decided(repo, head, files):
    assert with_sitemap(repo, head, files) == [None]


LIBRARIES = """import { defineRouting } from 'next-intl/routing'
import { createNavigation } from 'next-intl/navigation'
import React, { cache, createContext } from 'react'
import { z } from 'zod'
import { use } from 'library'
"""
LIST = "export const path = ['/a']"


@pytest.mark.parametrize(
    "code",
    [
        LIST + "; export const routing = defineRouting({ locales: path }); createNavigation(routing)",
        "const routing = defineRouting({ locales: ['/a'] }); export const path = routing.locales",
        LIST + "; export const { Link } = createNavigation({ locales: path })",
        LIST + "; export const schema = z.object({ a: z.enum(path as [string]).optional() })",
        LIST + "; createContext({ path }); React.createContext(path)",
        "const get = cache(async () => ['/a']); export const path = await get()",
        LIST + " as const; use({ path, other() {} })",
        LIST + " as const satisfies readonly string[]; new use(path)",
        "const site = { paths: [['/a']] } as const; use(site); export const path = site.paths[0]",
        "export const path = Object.freeze(['/a']); use(path as any)",
    ],
)
def test_what_a_package_does_not_change_stays_decided(project, code):
    assert imported(project, NAMED, {"lib/a.ts": LIBRARIES + code}) == ["User-Agent: *\nDisallow: /a\n\n"]


@pytest.mark.parametrize(
    "code",
    [
        LIST + "; use(path)",
        LIST + "; use(defineRouting({ locales: path }))",
        LIST + "; use(cache(() => path))",
        LIST + "; use(Object.freeze({ path }))",
        LIST + "; const site = { path } as const; use(site)",
        LIST + "; z.enum(path).options.push('/')",
        LIST + "; const { options } = z.enum(path); options[0] = '/'",
        LIST + "; use(z.enum(path).options)",
        LIST + " as const; use(path as any)",
        LIST + " as const as unknown as string[]; use(path)",
        LIST + " as const; use(path).push('/')",
        LIST + " as const; const change = () => (path as any).push('/'); use(path, change)",
        LIST + " as const; Reflect.set(path, 0, '/')",
    ],
)
def test_what_a_package_can_change_is_unknown(project, code):
    assert imported(project, NAMED, {"lib/a.ts": LIBRARIES + code}) == [None]


def test_a_link_leads_no_import_out_of_the_project(repo):
    (repo.path / "a.ts").symlink_to(repo.write("../outside.ts", PATH))
    assert imported(repo, "import { path } from '../a'", {}) == [None]


def test_an_address_with_many_conditions_of_its_own_leaves_the_rules_decided(project):
    address = " + ".join(f"(process.env.X{n} ? '{n}' : '')" for n in range(7))
    project.lay(next_app("{ rules: { disallow: '/a' }, host }", "import { host } from '../a'\n"))
    project.write("a.ts", f"export const host = {address}")
    assert texts(project) == ["User-Agent: *\nDisallow: /a\n\nHost: <varies>\n"]


@pytest.mark.parametrize(
    ("head", "path"),
    [
        ("import '../more'", "/b"),
        ("import { value } from '../more'; value", "/b"),
        ("import { value } from '../more'", "/a"),
        ("import { type Kind } from '../more'", "/a"),
        ("import type { Kind } from '../more'", "/a"),
        ("import { value, Kind } from '../more'; let a: typeof value | Kind", "/a"),
    ],
)
def test_typescript_does_not_run_a_file_that_is_imported_only_for_types(project, head, path):
    files = {
        "lib/a.ts": "export const path = ['/a']",
        "more.ts": "import { path } from './lib/a'; export type Kind = 1; export const value = path[0] = '/b'",
    }
    assert imported(project, f"{NAMED}\n{head}", files) == [f"User-Agent: *\nDisallow: {path}\n\n"]


def barrel(count):
    files = {f"lib/m{n}.ts": f"export const v{n} = '/{n}'" for n in range(count)}
    return files | {"lib/a.ts": "".join(f"export * from './m{n}'\n" for n in range(count)) + PATH}


def test_a_barrel_file(project):
    assert imported(project, NAMED, barrel(60)) == ["User-Agent: *\nDisallow: /a\n\n"]


def test_the_limit_on_imports_is_named(project):
    imported(project, NAMED, barrel(501))
    assert "imports more than 500 files, the limit" in project.variants()[0]["undecided"]


def test_the_conditions_of_constants_that_are_not_used_make_no_runs(project):
    flags = "".join(f"\nexport const flag{n} = process.env.F{n} === 'on' ? 'a' : 'b'" for n in range(40))
    assert imported(project, NAMED, {"lib/a.ts": PATH + flags}) == ["User-Agent: *\nDisallow: /a\n\n"]


def test_the_conditions_of_keys_that_are_not_used_make_no_runs(project):
    keys = "".join(f"key{n}: process.env.K{n} || {n}, " for n in range(40))
    files = {"a.js": f"module.exports = {{ {keys} path: '/a' }}"}
    assert imported(project, "const { path } = require('../a')", files) == ["User-Agent: *\nDisallow: /a\n\n"]


def test_a_fallback_that_cannot_be_reached_is_not_shown(project):
    project.lay(next_app("{ rules: {}, host: process.env.A || `https://${process.env.B}` || 'c' }"))
    assert texts(project) == ["User-Agent: *\n\nHost: ${process.env.A}\n"]


BOT = "const BOT = 'GPTBot/1.0'\n"
RULES = "{ rules: { userAgent: BOT, disallow: '/' } }"


@pytest.mark.parametrize(
    ("head", "result", "is_fixed"),
    [
        (BOT, RULES, True),
        ("", RULES.replace("BOT", "'GPTBot/1.0'"), True),
        (
            "const BOTS = ['GPTBot/1.0']\n",
            "{ rules: BOTS.map(userAgent => ({ userAgent, disallow: '/' })) }",
            True,
        ),
        (BOT + "export const dynamic = 'force-static'\n", RULES, True),
        (BOT + f"const rules = () => ({RULES})\n", "rules()", True),
        ("export " + BOT, RULES, False),
        (BOT + "export { BOT as NAME }\n", RULES, False),
        (BOT + "export const names = [BOT]\n", RULES, False),
        (BOT + "export const isBot = name => name === BOT\n", RULES, False),
        (BOT + "function isBot(name) { return name === BOT }\n", RULES, False),
        (BOT + "const isBot = process.env.AGENT === BOT\n", RULES, False),
        (BOT + "import { track } from 'library'\ntrack({ name: BOT })\n", RULES, False),
        (BOT + "console.log(BOT)\n", RULES, False),
        (BOT, "{ rules: { userAgent: BOT, disallow: `/for/${BOT}` } }", False),
        (BOT, "{ rules: { userAgent: BOT, disallow: { 'GPTBot/1.0': '/' }[BOT] } }", False),
        ("export const bot = () => 'GPTBot/1.0'\n", RULES.replace("BOT", "bot()"), False),
    ],
)
def test_a_literal_is_fixed_only_if_it_has_no_other_use(project, head, result, is_fixed):
    files = next_app(result, head)
    source = files["app/robots.ts"]
    finding = project.lay(files).run("--format=json").json["findings"][0]
    assert source.splitlines()[finding["line"] - 1][finding["column"] - 1 :].startswith(
        ("GPTBot/1.0", "/1.0")
    )
    project.run("--fix")
    expected = source.replace("GPTBot/1.0", "GPTBot") if is_fixed else source
    assert (project.path / "app/robots.ts").read_text() == expected
