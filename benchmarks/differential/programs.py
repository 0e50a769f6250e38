"""Random JavaScript: programs within what the reader models, and wild ones that go beyond it."""

import re

WORDS = ['"/a"', "'/b/'", '""', '" /c "', '"red"', '"Yeti"', '"x\\ny"', "`/t`", '"/\\u0041"']
STRINGS = [
    "`/${{{s}}}/${{{s}}}`",
    "({s} + {s})",
    "({t} ? {s} : {s})",
    "({s} || {s})",
    "({n} ?? {s})",
    "{s}.trim()",
    "({s} + 'A').toLowerCase().replace('a', 'q')",
    "{s}.replace(/^\\s+|\\/$/gm, '')",
    "{l}.join()",
    "{l}.join('\\n')",
    "helper({s})",
    "helper()",
    "TABLE.path",
    "(TABLE[process.env.colour] ?? {s})",
    "own",
]
LISTS = [
    "[{s}, {s}]",
    "[]",
    "[...{l}, {s}]",
    "[...({t} ? {l} : [])]",
    "{l}.map((p, i) => `${{p}}${{i}}`)",
    "{l}.flatMap(p => [p, p + '$'])",
    "{l}.filter(Boolean)",
    "{l}.filter(p => p.startsWith('/'))",
    "[{t} && {s}, {s}].filter(Boolean)",
    "{l}.concat({l}, {s})",
    "{l}.slice(1)",
    "{s}.split('/')",
    "[...new Set({l})]",
    "Object.keys(TABLE)",
    "paths",
]
TESTS = [
    "process.env.alpha",
    "!process.env.beta",
    "process.env.colour === 'red'",
    "(process.env.colour ?? 'red') !== 'blue'",
    "['red', 'blue'].includes(process.env.colour)",
    "({t} && {t})",
    "({t} || {t})",
    "!({t})",
    "({l}.length > 1)",
    "({s} === {s})",
]
STATEMENTS = [
    "own = {s};",
    "own += {s};",
    "paths.push({s});",
    "if ({t}) {{ {x} }} else {x}",
    "if ({t}) return {r};",
    "for (const p of [...{l}]) {{ if (p === '') continue; own += p; }}",
    "[...{l}].forEach(p => paths.push(p));",
    "switch (process.env.colour) {{ case 'red': {x} case 'blue': {x} break; default: {x} }}",
    "{{ const {{ path = '/d', own = '/e' }} = TABLE; paths.push({t} ? path : own); }}",
]
HEAD = """const TABLE = { path: "/p", red: "/r" };
function helper(x = "/default") { if (!x) return "/none"; return `${x}!` }
"""


class Writer:
    """Its items are the letters of the forms above."""

    def __init__(self, kind, rng, depth=0):
        self.kind, self.rng, self.depth = kind, rng, depth

    def __getitem__(self, letter):
        rng, inner = self.rng, Writer(self.kind, self.rng, self.depth + 1)
        if letter == "r":
            return inner.result()
        leaves = {
            "s": WORDS,
            "l": ['["/a", "", "/b"]', "paths"],
            "t": TESTS[:5],
            "x": ["own += '/x';"],
            "n": ["null", "undefined", '""'],
        }
        forms = {"s": STRINGS, "l": LISTS, "t": TESTS, "x": STATEMENTS}.get(letter)
        if forms is None or self.depth > 2 or (letter == "s" and rng.random() < 0.4):
            return rng.choice(leaves[letter])
        text = rng.choice(forms).format_map(inner)
        return f"({text})" if letter == "t" else text

    def entry(self):
        rng = self.rng
        options = {
            key: rng.choice([self["s"], self["l"], "undefined"]) for key in ("userAgent", "allow", "disallow")
        }
        options["crawlDelay"] = rng.choice(["0", "5", "0.5"])
        options["other"] = rng.choice(["{ A: 'b', 'C-D': [1, 'e'], F: null }", "undefined"])
        chosen = [f"{key}: {options[key]}" for key in rng.sample(list(options), rng.randint(0, 4))]
        if rng.random() < 0.2:
            chosen.append(f"...({self['t']} && {{ disallow: '/' }})")
        return "{ " + ", ".join(chosen) + " }"

    def result(self):
        rng = self.rng
        entries = "[" + ", ".join(self.entry() for _ in range(rng.randint(1, 2))) + "]"
        if self.kind == "route":
            return f"new Response(['/\\u00e9', {self['s']}, ...{self['l']}].join('\\n'))"
        if self.kind == "next":
            extra = rng.sample(
                [f"host: {self['s']}", f"sitemap: {self['s']}", f"sitemap: {self['l']}"], rng.randint(0, 2)
            )
            return "{ " + ", ".join([f"rules: {rng.choice([entries, self.entry()])}", *extra]) + " }"
        options = rng.sample(
            [f"policies: {entries}", f"additionalSitemaps: {self['l']}", "includeNonIndexSitemaps: true"], 2
        )
        more = rng.choice(["", "sitemapBaseFileName: 'map',", "generateIndexSitemap: false,"])
        site = rng.choice(["https://a.com", "https://a.com/"])
        return f"{{ siteUrl: '{site}', generateRobotsTxt: true, {more} robotsTxtOptions: {{ {', '.join(options)} }} }}"


def random_program(kind, rng):
    writer = Writer(kind, rng)
    statements = "\n".join(writer["x"] for _ in range(rng.randint(0, 3)))
    body = f"function make() {{\nlet own = '/own'; const paths = ['/one'];\n{statements}\nreturn {writer['r']};\n}}\n"
    exports = {
        "route": "exports.GET = make;",
        "next": "module.exports = make;",
        "next-sitemap": "module.exports = make();",
    }
    return HEAD + body + exports[kind]


# In these forms <l> is a list of strings, <o> an object with a `list`, <s> a string, <t> a test, <f> a function,
# <x> a statement and <z> one that throws. "@" separates them. The first five of each have no further parts.
WILD_FORMS = {
    "l": r"""
        a @ b @ o.list @ shared @ alias @ ns.shared @ rows[0].list @ ['/n'] @ <o>.list @ <o>['li' + 'st'] @
        [...<l>] @ (<t> ? <l> : <l>) @ (<l> || <l>) @ same(<l>) @ identity(<l>) @ [<l>].at(-1) @
        [<l>][zero()] @ [<l>].pop() @ <l>.slice() @ <l>.concat(<s>) @ <l>.sort() @ <l>.reverse() @
        <l>.filter(v => v !== <s>) @ <l>.map(v => v + <s>) @ Object.values(<o>)[0] @ (await later(<l>)) @
        (await Promise.all([later(<l>)]))[0] @ new Map([[1, <l>]]).get(1) @ (({ list }) => list)(<o>) @
        (([v]) => v)([<l>]) @ getShared() @ structuredClone(<l>) @ (0, <l>) @ two() @ [...new Set(<l>)] @
        (await Promise.resolve(<l>).then(v => v)) @ [<l>].reduce((_, v) => v, 0) @ [[<l>]].flat()[0]
    """,
    "o": r"""
        o @ o @ rows[0] @ rows[1] @ config @ rows.at(-1) @ rows.findLast(r => r.list) @ ({ list: <l> }) @
        ({ ...<o> }) @ ({ ...<o>, ...empty() }) @ rows[rows.findIndex(r => r.list.length)] @
        rows.find(r => <t>) @ same(<o>) @ Object.assign({}, <o>) @ Object.create(<o>) @
        ({ get list() { return a } }) @ new Box(<l>) @ rows[zero()] @ (({ ...rest }) => rest)(<o>) @
        Object.fromEntries(Object.entries(<o>)) @ rows.slice(1)[0] @ [...rows].sort(() => 0)[0]
    """,
    "s": r"""
        '/p' @ '/q' @ s @ count @ process.env.colour @ '/r' @ `${<s>}-` @ <l>.join('+') @ <l>.length @
        <l>[0] @ String(<t>) @ (<t> ? <s> : <s>) @ (await later(<s>)) @ typeof <o> @ <o>?.none?.deep @
        (<s> + <s>) @ ns.count @ <l>.indexOf(<s>) @ String(<s>).replace(/(\w)\/?/g, '$1.') @
        (process.env.alpha ?? <s>) @ (<s> || <s>) @ Object.keys(<o>).join()
    """,
    "t": r"""
        process.env.alpha @ true @ false @ process.env.colour === 'red' @ later(false) @ yes() @ flip() @
        !<t> @ (<t> && <t>) @ <l>.includes(<s>) @ <l> === <l> @ <l>.length > 1 @ (await later(<t>)) @
        <s> === <s> @ <l>.some(v => v === <s>) @ /p$|^.q/.test(<s>) @ 'list' in <o> @
        <l>.every(async () => false)
    """,
    "f": r"""
        (() => a.push('/f')) @ (() => { s += 'f' }) @ bump @ (() => { o.list = ['/f'] }) @ fill @
        (() => a.length) @ (() => { <y> }) @ (function () { <y> }) @ (async () => { <x> }) @
        (async () => { await 0, a.push('/late') }) @ (() => b.forEach((v, i, all) => { all[i] = v + '!' })) @
        Array.prototype.push.bind(<l>, <s>)
    """,
    "x": r"""
        a.push('/s') @ s += 'x' @ bump() @ fill() @ b = a @ o.list.pop() @ <l>.push(<s>) @ <l>.push(<s>) @
        <l>['push'](<s>) @ <l>.unshift(<s>) @ <l>.splice(1, 1, <s>) @ <l>.fill(<s>) @ <l>.length = 1 @
        <l>[0] = <s> @ <l>.shift() @ [].push.call(<l>, <s>) @ <l>.push.apply(a, [<s>]) @ <o>.list = <l> @
        b = <l> @ s = <s> @ [a[0], b] = [<s>, <l>] @ ({ list: b } = <o>) @ rows.push(<o>) @
        Object.assign(<o>, { list: <l> }) @ Reflect.set(<o>, 'list', <l>) @ <o>.list ||= <l> @
        rows.reverse() @ grow(<l>) @ grow(<o>) @ keep(<l>) @ keep(<f>) @ useKept() @ call(<f>) @
        console.log(<l>, <o>) @ <f>() @ await <f>() @ <f>.call(null) @ add.call(null, <l>) @
        add.apply(null, [<l>]) @ add.bind(null, <l>)() @ later(1).then(<f>) @ await later(1).then(<f>) @
        setTimeout(<f>) @ await 0 @ await new Promise(r => r(<f>())) @ if (<t>) { <x> } else { <x> } @
        if (<t>) return new Response(START + <s>) @ <t> && <l>.push(<s>) @ for (const v of [...<l>]) { <x> } @
        for (let i = 0; i < 2; i++) { <x> } @ for (const k in <o>) { <x> } @ for (const v of two()) { <x> } @
        done: for (const v of [1, 2]) { <l>.push(<s>); continue done } @ two().map(<f>) @
        try { <x>; <z>; <x> } catch { <x> } @ try { <x>; fail(); <x> } catch { <x> } finally { <x> } @
        if (<t>) { <z> } @ { const a = <l>.slice(), s = 'own'; a.push(s); b = a } @ new Box(<l>).add() @
        await import('./effect.js') @ for (const v of each(<l>)) s += v @
        ({ list: <l>, add() { this.list.pop() } }).add()
    """,
    "z": r"""
        throw new Error('x') @ missing.push(1) @ a = [] @ o.none.deep @ early; let early @ o.none() @
        count++
    """,
}
WILD_LIBRARY = """export const shared = ['/shared'], config = { list: ['/config'] }
export let count = 0
export function bump() { count += 1 }
export function fill() { for (const p of two()) shared.push(p) }
export const getShared = () => shared
import { two } from 'library'
"""
WILD_EFFECTS = [
    "",
    "shared.push('/effect')",
    "if (process.env.alpha) config.list = shared",
    "export const unused = process.env.alpha ? shared.pop() : 0",
    "export const unused = process.env.alpha ? shared.length : 0; shared.push('/after')",
    "await 0; bump()",
    "for (const p of new Map([[1, 2]]).keys()) shared.push(p)",
]
WILD_HEAD = """import { same, grow, keep, useKept, call, fail, yes, flip, two, empty, zero } from 'library'
import { shared, config, count, bump, fill, getShared } from './library.js'
import { alias } from './barrel.js'
import * as ns from './barrel.js'
const START = 'User-agent: *\\nDisallow: /'
const identity = v => v, later = async v => v
function add(list) { list.push('/added') }
function* each(list) { yield* list.splice(0) }
class Box { constructor(list) { this.list = list } add() { this.list.push('/box') } }
const a = ['/a'], o = { list: ['/o'] }, rows = [{ list: ['/r0'] }, { list: a }]
let b = ['/b', '/c'], s = ''
"""


def wild(letter, rng, depth=0):
    if letter == "y":  # a statement for a function that is not async
        return re.sub(r"\bawait\b", "", wild("x", rng, depth))
    forms = [form.strip() for form in WILD_FORMS[letter].split("@")]
    is_leaf = letter != "z" and (depth > 3 or (depth and rng.random() < 0.5))
    form = rng.choice(forms[:5] if is_leaf else forms)
    text = re.sub(r"<(\w)>", lambda part: wild(part[1], rng, depth + 1), form)
    return f"({text})" if letter in "st" else text


def wild_program(main, rng):
    """The files of a route handler."""

    def statements(most):
        return "".join(f"{wild('x', rng)};\n" for _ in range(rng.randint(0, most)))

    at_top = statements(1) if rng.random() < 0.3 else ""
    at_top = "" if "return new Response" in at_top else at_top
    constant = f"const constant = {wild(rng.choice('ls'), rng)};\n"
    shown = rng.sample(
        ["a", "b", "s", "o.list", "shared", "config.list", "count", "rows[0].list", "constant"], 2
    )
    effect = "import './effect.js'\n" if rng.random() < 0.3 else ""
    result = f"return new Response(START + [{', '.join(shown)}].join('|'))"
    handler = f"export async function GET() {{\n{statements(3)}{result}\n}}"
    folder = main.rpartition("/")[0]
    return {
        main: effect + WILD_HEAD.rstrip() + ";\n" + constant + at_top + handler,
        f"{folder}/library.js": WILD_LIBRARY,
        f"{folder}/barrel.js": "export * from './library.js'\nexport { shared as alias } from './library.js'",
        f"{folder}/effect.js": "import { shared, config, bump } from './library.js';\n"
        + rng.choice(WILD_EFFECTS),
    }
