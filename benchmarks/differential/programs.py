"""Random JavaScript within what the reader models."""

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
        return (
            "{ "
            + ", ".join(chosen + [f"...({self['t']} && {{ disallow: '/' }})"] * (rng.random() < 0.2))
            + " }"
        )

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
