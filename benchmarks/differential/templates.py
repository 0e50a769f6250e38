"""Random templates: within what the reader models, and with other languages' names, mutation and type errors."""

from functools import cached_property
from typing import NamedTuple

from robots_lint.sources.templates.engines import ENGINES
from robots_lint.sources.templates.vocabulary import ATTRIBUTE, FILTER, FUNCTION, METHOD, model_of

TEXTS = [
    "User-agent: *\n",
    "Disallow: /a\n",
    "Allow: /b",
    "Disallow: ",
    "\n",
    "\n\n",
    "  ",
    " \n ",
    "\t",
    "# note\n",
    "/c \n",
]
WORDS = ["red", "blue", "/x/", "Yeti", "a b", ""]


class Language(NamedTuple):
    tag: str
    output: str
    comment: str
    marks: list  # pairs that may follow the opener and precede the closer
    words: dict
    filters: list


JINJA = {
    "if": "if {}",
    "elif": "elif {}",
    "else": "else",
    "endif": "endif",
    "for": "for {} in {}",
    "endfor": "endfor",
}
JINJA |= {
    "set": "set {} = {}",
    "not": "not {}",
    "and": "{} and {}",
    "or": "{} or {}",
    "==": "{} == {}",
    "!=": "{} != {}",
}
JINJA |= {
    "list": "[{}]",
    "in": "{} in {}",
    "?": "({1} if {0} else {2})",
    "var": "{}",
    "input": "{}",
    "group": "({})",
}
RUBY = JINJA | {
    "elif": "elsif {}",
    "endif": "end",
    "for": "{1}.each do |{0}|",
    "endfor": "end",
    "set": "{} = {}",
}
RUBY |= {
    "not": "!({})",
    "and": "{} && {}",
    "or": "{} || {}",
    "in": "{1}.include?({0})",
    "?": "({} ? {} : {})",
    "unless": "unless {}",
}
SCRIPT = RUBY | {
    "if": "if ({}) {{",
    "elif": "}} else if ({}) {{",
    "else": "}} else {{",
    "endif": "}}",
    "unless": None,
}
SCRIPT |= {"for": "for (const {} of {}) {{", "endfor": "}}", "set": "var {} = {}", "in": "{1}.includes({0})"}
BLADE = RUBY | {
    "if": "if ({})",
    "elif": "elseif({})",
    "endif": "endif",
    "for": "foreach ({1} as {0})",
    "endfor": "endforeach",
}
BLADE |= {"set": "php({} = {})", "in": "in_array({}, {})", "var": "${}", "input": "${}", "unless": None}
GO = JINJA | {
    "elif": "else if {}",
    "endif": "end",
    "for": "range {} := {}",
    "endfor": "end",
    "set": "{} = {}",
    "group": "{}",
}
GO |= {
    "not": "(not {})",
    "and": "(and {} {})",
    "or": "({} | or {})",
    "==": "(eq {} {})",
    "!=": "(ne {} {})",
    "list": "(slice {})",
}
GO |= {
    "in": "(in {1} {0})",
    "?": "(cond {} {} {})",
    "var": "${}",
    "input": '(getenv "HUGO_{}")',
    "declare": "{} := {}",
}
LIQUID = JINJA | {
    "elif": "elsif {}",
    "set": "assign {} = {}",
    "not": None,
    "in": None,
    "?": None,
    "group": "{}",
    "list": None,
}
DJANGO = JINJA | {"set": None, "?": None, "group": "{}", "list": None, "in": None, "for": None}
DASHES = [("", ""), ("", ""), ("-", ""), ("", "-"), ("-", "-")]
BRACES = ("{{%{} {} {}%}}", "{{{{{} {} {}}}}}", "{{#{} {} {}#}}")
PERCENT = ("<%{} {} {}%>", "<%={1} {2}%>", "<%# {1} {2}%>")
FILTERS = ["({} | lower)", "({} | upper)", "({} | trim)", '({} ~ "z")']
LANGUAGES = {
    **dict.fromkeys(
        ("jinja", "ansible", "jinja-stripped"), Language(*BRACES, [*DASHES, ("+", "")], JINJA, FILTERS)
    ),
    "nunjucks": Language(*BRACES, DASHES, JINJA, FILTERS),
    "twig": Language(
        *BRACES,
        [*DASHES, ("~", "~")],
        JINJA | {"elif": "elseif {}", "?": RUBY["?"], "not": "not ({})"},
        FILTERS,
    ),
    "django": Language(*BRACES, [("", "")], DJANGO, ["{}|lower", "{}|upper"]),
    **dict.fromkeys(
        ("shopify", "jekyll", "liquidjs"),
        Language(
            *BRACES[:2],
            "{{%{} comment %}}{}{{% endcomment {}%}}",
            DASHES,
            LIQUID,
            ["{} | upcase", '{} | append: "z"', "{} | strip"],
        ),
    ),
    "hugo": Language(
        BRACES[1],
        BRACES[1],
        "{{{{/* {1} */}}}}",
        DASHES,
        GO,
        ["(lower {})", '(printf "%sz" {})', '({} | default "d")'],
    ),
    **dict.fromkeys(("rails", "erb"), Language(*PERCENT, DASHES, RUBY, ["{}.upcase", '({} + "z")'])),
    "ejs": Language(
        *PERCENT, [("", ""), ("", "-"), ("_", "_"), ("_", "")], SCRIPT, ["{}.toUpperCase()", '({} + "z")']
    ),
    "blade": Language(
        " @{1} ", "{{{{ {1} }}}}", "{{{{-- {1} --}}}}", [("", "")], BLADE, ["strtoupper({})", '({} . "z")']
    ),
}


class Writer:
    def __init__(self, engine, rng):
        self.engine, self.language, self.rng = engine, LANGUAGES[engine], rng
        self.words = self.language.words

    def say(self, word, *parts):
        return self.words[word].format(*parts)

    def wrap(self, form, code):
        left, right = self.rng.choice(self.language.marks)
        text = form.format(left, code, right)
        return text.rstrip() + self.rng.choice(["\n", " "]) if self.engine == "blade" else text

    def tag(self, word, *parts):
        return self.wrap(self.language.tag, self.say(word, *parts))

    def input(self, name):
        return self.say("input", name.upper() if self.engine == "hugo" else name)

    def string(self, names):
        return (
            self.say("var", self.rng.choice(names))
            if names and self.rng.random() < 0.6
            else f'"{self.rng.choice(WORDS)}"'
        )

    def list(self):
        items = [f'"{word}"' for word in self.rng.sample(WORDS, self.rng.randint(1, 3))]
        return (
            self.say("list", (" " if self.engine == "hugo" else ", ").join(items))
            if self.words["list"]
            else "items"
        )

    def value(self, names):
        value, roll = self.string(names), self.rng.random()
        if roll < 0.2 and self.words["?"]:
            return self.say("?", self.say("group", self.test(names, 1)), value, self.string(names))
        return self.rng.choice(self.language.filters).format(value) if roll < 0.5 else value

    def test(self, names, depth=0):
        word = self.rng.choice(
            ["input", "input", "==", "!=", "in", "own", *["not", "and", "or"] * (depth < 2)]
        )
        if word == "own":
            return self.say("==", self.string(names), self.string([]))
        if word == "input" or not self.words[word]:
            return self.input(self.rng.choice(["alpha", "beta"]))
        if word in ("==", "!=", "in"):
            return self.say(
                word, self.input("colour"), self.list() if word == "in" else f'"{self.rng.choice(WORDS[:2])}"'
            )
        parts = [self.test(names, depth + 1) for _ in range(1 if word == "not" else 2)]
        return self.say(
            word, *(self.say("group", part) if self.rng.random() < 0.5 else part for part in parts)
        )

    def body(self, names, depth):
        return "".join(self.part(names, depth) for _ in range(self.rng.randint(1, 4)))

    def part(self, names, depth):
        kind = self.rng.choice(
            ["text"] * 5 + ["output", "comment", "set"] + ["if", "if", "for"] * (depth < 2)
        )
        if kind == "output":
            return self.wrap(self.language.output, self.value(names)).replace(
                "+ ", " ", self.engine.startswith(("j", "a"))
            )
        if kind == "comment":
            return self.wrap(self.language.comment, "a comment")
        if kind == "set" and names:
            return self.tag("set", self.say("var", "own"), self.value(names))
        if kind == "for" and self.words["for"]:
            item = f"item{depth}"
            return (
                self.tag("for", self.say("var", item), self.list())
                + self.body([*names, item], depth + 1)
                + self.tag("endfor")
            )
        if kind != "if":
            return self.rng.choice(TEXTS)
        arms = [self.tag("if", self.test(names))]
        arms += [self.tag("elif", self.test(names)) for _ in range(self.rng.choice([0, 0, 1]))]
        arms += [self.tag("else")] * self.rng.randint(0, 1)
        return "".join(arm + self.body(names, depth + 1) for arm in arms) + self.tag("endif")


def random_template(engine, rng):
    writer = Writer(engine, rng)
    head = writer.wrap(writer.language.output, '"#"') + "\n"
    if writer.words["set"]:
        head += writer.tag("declare" if engine == "hugo" else "set", writer.say("var", "own"), '"/own"')
    if writer.words["for"] and not writer.words["list"]:
        head += writer.tag("set", "items", '"red,/x/,,Yeti" | split: ","')
    names = ["own"] if writer.words["set"] else []
    return head + writer.body(names, 0) + writer.body(names, 0)


# What follows is drawn from all the languages at once, so most of it is wrong in any one of them.
LITERALS = [
    *"true false True False TRUE nil null none None undefined 0 1 2 010 1.5 :a".split(),
    *['"a"', '"A b"', '" a "', '""', '"0"', '"1"', '"01"', '"a,b"', '"false"', "'a'", '"a&b"', '"a\\n"'],
]
NAMES = """length size count len first last lower upper downcase upcase toLowerCase toUpperCase trim strip join split
replace append prepend concat merge push pop shift clear sort reverse default d safe raw string to_s toString bool
startswith startsWith start_with? includes include? empty? nil? any? upcase! index index0 counter ternary nosuch
strtoupper in_array str_contains isset empty print printf delimit hasPrefix strings.TrimPrefix strings.Contains
lt gt safeHTML absURL""".split()
GO_OPERATORS = "eq ne and or not in cond slice index".split()
OPERATORS = [
    *"== != === !== <> < >= and or && || in contains ~ + . ?? ?: <<".split(),
    "not in",
    "starts with",
]
TESTS = "defined undefined none None null empty blank nosuch".split()


class WildWriter(Writer):
    """Its variables are `text` and `items`, and in a loop `item`."""

    @cached_property
    def own_names(self):
        dialect, forms = ENGINES[self.engine].dialect, (FILTER, FUNCTION, METHOD, ATTRIBUTE)
        names = [name for name in NAMES if any(model_of(dialect, form, name) for form in forms)]
        return names + GO_OPERATORS if self.engine == "hugo" else names

    def atom(self):
        roll = self.rng.random()
        if roll < 0.45:
            return self.say("var", self.rng.choice(["text", "items"]))
        if roll < 0.55:
            return self.input("colour")
        if (
            roll < 0.6 and self.words is LIQUID
        ):  # elsewhere these are variables, which the reader takes to be given
            return self.rng.choice(["empty", "blank"])
        return self.rng.choice(LITERALS)

    def expression(self, depth=0):
        if depth > 1 or self.rng.random() < 0.1 + 0.6 * depth:
            return self.atom()
        a, b = self.expression(depth + 1), self.expression(depth + 1)
        name = self.rng.choice(self.own_names if self.rng.random() < 0.7 else NAMES)
        if self.words is LIQUID and self.rng.random() < 0.8:
            forms = [
                "{a} {o} {b}",
                "{a} {o} {b}",
                "{a}.{n}",
                "{a} | {n}",
                "{a} | {n}: {b}",
                "{a} | {n}: {b}, {c}",
            ]
        elif self.engine == "hugo":
            forms = [
                "({n} {a})",
                "({n} {a} {b})",
                "({n} {a} {b})",
                "({a} | {n} {b})",
                "({n} {a} {b} {c})",
                "{a}.{n}",
            ]
        else:
            forms = ["{a} {o} {b}"] * 5 + [
                "{a}.{n}",
                "{a}.{n}()",
                "{a}.{n}({b})",
                "{n}({a})",
                "{n}({a}, {b})",
            ]
            forms += [
                "{a}|{n}",
                "{a}|{n}({b})",
                "{a}|{n}:{b}",
                "{a} is {t}",
                "not {a}",
                "!{a}",
                "({a})",
                "{a}[{b}]",
            ]
            forms += ["{a} if {b} else {c}", "{a} if {b}", "{a} ? {b} : {c}", "[{a}, {b}]", "({a},)"]
        operator, test = self.rng.choice(OPERATORS), self.rng.choice(TESTS)
        return self.rng.choice(forms).format(a=a, b=b, c=self.atom(), n=name, o=operator, t=test)

    def printed(self, code):
        return self.wrap(self.language.output, code).replace("{{+", "{{")

    def statement(self):
        kind, code = self.rng.choice(["if", "if", "output", "comment", "set", "for"]), self.expression()
        if kind == "if":
            return f"{self.tag('if', code)}/yes{self.tag('else')}/no{self.tag('endif')}"
        if kind == "set" and self.words["set"]:
            return self.tag("set", self.say("var", "text"), code)
        if kind == "for" and self.words["for"]:
            item = self.say("var", "item")
            counter = f"{self.rng.choice(['loop', 'forloop'])}.{self.rng.choice(NAMES)}"
            if self.words is RUBY:  # whose `loop` never ends
                counter = item
            body = self.printed(self.rng.choice([item, item, counter]))
            return self.tag("for", item, code) + body + self.tag("endfor")
        # An unknown value is harmless in a comment, but a failure is not.
        return f"\n# {self.printed(code)}." if kind == "comment" else self.printed(code)


def wild_template(engine, rng):
    writer = WildWriter(engine, rng)
    text, items = writer.say("var", "text"), writer.say("var", "items")
    body = writer.statement() + "\nAllow: /" + writer.printed(text) + ".\n"
    if engine == "django":
        return "Disallow: /{% with text='a' %}{% with items='' %}" + body + "{% endwith %}{% endwith %}"
    declare = "declare" if engine == "hugo" else "set"
    values = writer.list() if writer.words["list"] else '"a,b" | split: ","'
    head = "Disallow: /" + writer.tag(declare, text, '"a"') + writer.tag(declare, items, values)
    item = writer.say("var", "item")
    return (
        head
        + body
        + "Allow: /"
        + writer.tag("for", item, items)
        + writer.printed(item)
        + writer.tag("endfor")
    )
