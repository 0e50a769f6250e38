"""JavaScript and TypeScript: what a function gives, as Node has it, and what is left undecided."""

import json

import pytest

from tests.support import ROOT

START = "User-agent: *\nDisallow: /"

EXPRESSIONS = [
    ("'a' + 1 + true + null + undefined + 1.5 + [1, [2, null]]", "a1truenullundefined1.51,2,"),
    (r"'\x61\u0062\u{63}\-'", "abc-"),
    ("`a\\\nb\r\n#`", "ab\n#"),
    ("[1 + 2, 5 - -1, 2 * 3, 1 < 2, 1 >= 2]", "3,6,6,true,false"),
    ("['' || 'a', '' ?? 'b', null ?? 'c', 0 && 'd', 'e' && 'f', ![]]", "a,,c,0,f,false"),
    (
        "[null == undefined, null === undefined, 1 === '1', [] === [], 1 !== 2, '' == null]",
        "true,false,false,false,true,false",
    ),
    (
        "[typeof 'a', typeof 1, typeof [], typeof (() => 1), typeof void 0]",
        "string,number,object,function,undefined",
    ),
    ("[['a'][0], ['a'][1], ['a'].length, 'ab'.length, null?.a, null?.a()]", "a,,1,2,,"),
    ("({ ...{ a: 1, b: 2 }, ...null, ['a']: 3, c() { return 4 } }).a", "3"),
    ("({ c() { return 4 } }).c()", "4"),
    ("' a '.trimStart().concat('b ').trimEnd().replace(' ', '').toUpperCase().toString()", "AB"),
    ("['a-a-'.replace('-', ''), 'a-a-'.replaceAll('-', ''), 'aA/'.replace(/a|\\/+$/gi, 'b')]", "aa-,aa,bbb"),
    ("['abc'.slice(1), 'abc'.slice(0, -1), 'a-b'.split('-'), 'c\\nd'.split('\\n')]", "bc,ab,a,b,c,d"),
    (
        "['ab'.includes('b'), 'ab'.startsWith('b'), 'ab'.endsWith('b'), 'a'.startsWith('ab')]",
        "true,false,true,false",
    ),
    ("['a', '', 'b'].filter(Boolean).map((x, i) => x + i).join('-')", "a0-b1"),
    ("['a'].flatMap(x => [x, [x]]).concat('b', ['c']).flat().slice(1).join()", "a,b,c"),
    (
        "[[1, 2].some(x => x > 1), [1, 2].every(x => x > 1), [1, 2].find(x => x > 1), [].find(x => x)]",
        "true,false,2,",
    ),
    ("[['b', 'B', 'a'].sort(), ['b', 'a'].toSorted(), ['a'].includes('a')]", "B,a,b,a,b,true"),
    (
        "[...new Set(['a', 'b', 'a']), ...Array.from(new Set().add('c')), new Set(['a']).has('b')]",
        "a,b,c,false",
    ),
    ("[Object.keys({ a: 1 }), Object.values({ a: 1 }), Object.entries(Object.freeze({ b: 2 }))]", "a,1,b,2"),
    ("[String(1), Array.isArray([]), Array.isArray('a'), await Promise.resolve('a')]", "1,true,false,a"),
]
STATEMENTS = [
    ("var x = 'a'; var x; return x", "a"),
    ("let s = 'a'; s += 'b'; { let s = 'c' } return s", "ab"),
    ("let s = ''; s ||= 'a'; s ??= 'b'; if (s) { var t = 'c' } return s + t", "ac"),
    ("if (0) return 'a'; else if ('') return 'b'; else return f(); function f() { return 'c' }", "c"),
    ("const l = ['b']; l.push('c'); l.unshift('a'); return l", "a,b,c"),
    ("let s = ''; ['a', 'b'].forEach(x => { s += x }); return s", "ab"),
    ("const o = {}; o.a = 1; o['b'] = 2; return [o.a, o.b, o.c]", "1,2,"),
    ("const { a, b: c, d = 4, ...r } = { a: 1, b: 2, e: 5 }; return [a, c, d, r.e, r.a]", "1,2,4,5,"),
    ("const [a, b = 2, ...r] = [1, undefined, 3, 4]; return [a, b, r.length]", "1,2,2"),
    ("const f = (a, b = 'b', ...r) => a + b + r; return f('a') + f('c', 2, 3)", "abc23"),
    (
        "let s = ''; for (const x of [1, 2, 3, 4]) { if (x == 2) continue; if (x == 4) break; s += x } return s",
        "13",
    ),
    ("for (const x of ['a', 'b']) return x", "a"),
    (
        "let s = ''; switch (1) { case 0: s = 1; case 1: s += 'b'; case 2: s += 'c'; break; default: s = 4 } return s",
        "bc",
    ),
    ("switch ('x') { case 'y': return 'a'; default: return 'b' }", "b"),
    ("try { return 'a' } catch { return 'b' }", "a"),
    ("const l = ['a']; console.log(l); class Unused {} return l", "a"),
]
TYPESCRIPT = [
    ("type T = string; const a = <T>'a', b = ['b'] as const; return a! + (b satisfies unknown)", "ab"),
    ("enum Path { Admin = 'admin' } return Path.Admin", "admin"),
]


def lay_function(project, body):
    handler = f"export const GET = async () => new Response({START!r} + (await path()))"
    imports = "import { change, f, key, later, more, n, name, pages, x } from 'library'"
    project.write("src/pages/robots.txt.ts", f"async function path() {{ {body} }}\n{handler}\n{imports}\n")


@pytest.mark.parametrize(
    ("body", "text"), [(f"return {code}", text) for code, text in EXPRESSIONS] + STATEMENTS + TYPESCRIPT
)
def test_what_a_function_gives(project, body, text):
    lay_function(project, body)
    assert [(each["text"], each["undecided"]) for each in project.variants()] == [(START + text, None)]


@pytest.mark.parametrize(
    "body",
    [
        "const { APP_ENV } = process.env; return APP_ENV === 'production' ? 'a' : ''",
        "return (process.env.CONTEXT ?? 'dev') === 'production' ? 'a' : ''",
        "return process.env.APP_ENV.trim().toLowerCase() === 'production' ? 'a' : ''",
        "return { production: 'a' }[process.env.APP_ENV] ?? ''",
        "return ['production'].includes(process.env['APP_ENV']) ? 'a' : ''",
        "switch (process.env.APP_ENV) { case 'production': return 'a'; default: return '' }",
        "if (!process.env.URL) throw new Error('no'); return process.env.APP_ENV == 'prod' ? 'a' : ''",
    ],
)
def test_a_switch_on_the_environment_needs_no_config(project, body):
    lay_function(project, body)
    for environment, text in (("production", "a"), ("staging", "")):
        assert [each["text"] for each in project.variants(f"--environment={environment}")] == [START + text]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("return process.env.HIDDEN", "process.env.HIDDEN"),
        ("return await fetch('/rules')", "fetch('/rules')"),
        ("return 'É'.toLowerCase()", "'É'.toLowerCase()"),
        ("return 'a'.replace(/a/u, 'b')", "/a/u"),
        ("return 'ab'.slice(n)", "'ab'.slice(n)"),
        ("return `a${x}`.replace('a', 'b')", "replace('a', 'b')"),
        ("return 0x10", "0x10"),
        ("return ~1", "~1"),
        ("return [1, , 2]", "[1, , 2]"),
        ("return String.raw`a`", "String.raw"),
        ("return [...more].map((x, i) => x + i)", "more"),
        ("return [...'ab']", "'ab'"),
        ("return ['a'][n]", "['a'][n]"),
        ("return { a: 'a', ...more }.a", "more"),
        ("return { a: 'a', [key]: 'b' }.a", "key"),
        ("return { get a() { return 'a' } }.a", "get a()"),
        ("const [a] = more; return a", "more"),
        ("const l = ['a']; change({ l }); return l", "change({ l })"),
        ("let s = 'a'; later(() => { s = 'b' }); return s", "later("),
        ("let s = ''; for (const p of pages) s += p; return s", "pages"),
        ("let s = ''; while (more()) s += 'a'; return s", "while (more())"),
        ("try { f(); return 'a' } catch (e) { return 'b' }", "throws"),
        ("return 1 == '1' ? 'a' : 'b'", "1 == '1'"),
        ("return require(name)", "require(name)"),
        (r"return '\ud800'", "ud800"),
        (r"return '\1'", r"\1"),
        ("return { ...['a'] }[0]", "...['a']"),
        ("return path()", "too deeply"),
    ],
)
def test_what_is_not_modelled_is_undecided_and_named(project, body, named):
    lay_function(project, body)
    (variant,) = project.variants()
    assert named in variant["undecided"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return " + " + ".join(f"(x.a{n} ? '{n}' : '')" for n in range(7)), "more than 64 variants"),
        ("; ".join(f"if (x.a{n}) {{}}" for n in range(11)), "more than 1,024 combinations"),
        ("let l = [1]; " + "l = [...l, ...l]; " * 30, "more steps"),
        ("return " + "[" * 2000 + "]" * 2000, "nested more deeply"),
        (f"let s = '{'a' * 2000}'; " + "s += s; " * 10, "longer than 1 MiB"),
        (f"/*{' ' * 2**20}*/", "larger than 1 MiB"),
    ],
    ids=["variants", "combinations", "steps", "depth", "text", "file"],
)
def test_the_bounds(project, body, reason):
    lay_function(project, body)
    (variant,) = project.variants()
    assert reason in variant["undecided"]


@pytest.mark.parametrize(
    ("loop", "reason"),
    [
        ("while (true) {}", "never ends"),
        ("for (;;) { if (more()) f() }", "never ends"),
        ("do { f() } while (1)", "never ends"),
        ("for (let i = 0; i < 1; ) {}", "has not ended after 10,000 rounds"),
        ("while (true) { if (false) break }", "has not ended after 10,000 rounds"),
    ],
)
def test_a_loop_that_does_not_end(project, loop, reason):
    lay_function(project, f"{loop}; return 'a'")
    (variant,) = project.variants()
    assert reason in variant["undecided"]


def test_recursion_over_an_unknown_value_leaves_the_rest_decided(project):
    lay_function(project, "const cut = s => s.endsWith('/') ? cut(s.slice(0, -1)) : s; cut(name); return 'a'")
    assert [(each["text"], each["undecided"]) for each in project.variants()] == [(START + "a", None)]


def test_64_variants_are_all_decided(project):
    lay_function(project, "return " + " + ".join(f"(x.a{n} ? '{n}' : '')" for n in range(6)))
    assert [each["undecided"] for each in project.variants()] == [None] * 64


WRITTEN = [json.loads(line) for line in (ROOT / "tests/sources/programs.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", WRITTEN, ids=[case["id"] for case in WRITTEN])
def test_no_text_differs_from_that_of_node(project, case):
    """`node` is null where Node throws. benchmarks/differential/node.py checks it against Node itself."""
    texts = [
        None if variant["undecided"] else variant["text"] for variant in project.lay(case["files"]).variants()
    ]
    if case["decided"]:
        assert texts == [case["node"]]
    else:
        assert None in texts or (len(texts) > 1 and case["node"] in texts)
