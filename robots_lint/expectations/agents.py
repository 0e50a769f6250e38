"""Agent sets: `Googlebot`, `@search`, `*`, `!GPTBot`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.protocol import crawlers
from robots_lint.protocol.intent import BRANDS
from robots_lint.protocol.robots import RobotsFile
from robots_lint.protocol.tokens import DEVICE_TOKENS, names_several, near_miss, to_token
from robots_lint.text import did_you_mean, quote

_EVERYONE = """all any anybody anyone every everybody everyone everything nobody none agents bots crawlers
    robots spiders all-bots all-crawlers any-bot any-crawler""".split()
# What people write when they mean a set.
_SET_WORDS = {
    **dict.fromkeys(_EVERYONE, "*"),
    **dict.fromkeys(("default", "other", "others", "rest"), crawlers.DEFAULT),
    **{name: f"@{name}" for name in crawlers.SETS},
}


class Agents(NamedTuple):
    text: str  # as the user wrote it
    tokens: tuple[str, ...]
    star: bool = False  # also every crawler that the file names, except those `left_out`
    left_out: tuple[str, ...] = ()
    listed: frozenset[str] = frozenset()  # in lower case: the names that a file gave, which are not typos
    is_spelling_checked: bool = False  # against another file, so that no name counts as a typo

    def check(self, files: list[RobotsFile]) -> None:
        """Refuse a near miss that none of a source's variants names, and a set that stays empty."""
        for token in (*self.tokens, *self.left_out):
            is_named = any(token.lower() in robots.by_token for robots in files)
            if not (is_named or self.is_spelling_checked or token.lower() in self.listed):
                refuse_near_miss(token)
        if not any(self.names(robots) for robots in files):
            raise InputError(f"{quote(self.text)} matches no crawler, because the file names no others")

    def names(self, robots: RobotsFile) -> list[str]:
        if not self.star:
            return list(unique(self.tokens))
        named = [token for token in robots.named if self.takes_named(token)]
        return list(unique([*self.tokens, *named]))

    def resolve(self, robots: RobotsFile) -> list[str]:
        self.check([robots])
        return self.names(robots)

    def takes_named(self, token: str) -> bool:
        """Whether `*` covers this token once the file names it."""
        left_out = (name.lower() for name in self.left_out)
        return self.star and not crawlers.is_control(token) and token.lower() not in left_out


def refuse_near_miss(token: str) -> None:
    if token == crawlers.DEFAULT:
        return
    meant = _SET_WORDS.get(token.lower()) or BRANDS.get(token.lower()) or near_miss(token)
    if meant:
        raise InputError(f"no known crawler is called {quote(token)}; did you mean {quote(meant)}?")


def split_agents(text: str) -> list[str]:
    """Split at commas, but not at those inside a header's brackets."""
    parts, depth = [""], 0
    for piece in text.split(","):
        parts[-1] += piece
        depth = max(depth + piece.count("(") - piece.count(")"), 0)
        if depth:
            parts[-1] += ","
        else:
            parts.append("")
    if depth and "," in parts[-1].rstrip(","):
        raise InputError(f"{quote(text)} has an unclosed bracket, so it cannot be split into agents")
    return [part.strip() for part in parts if part.strip()]


def parse_agents(entries: Iterable[str], sets: Mapping[str, Agents]) -> Agents:
    words = [word for entry in entries for word in split_agents(entry)]
    taken = [_parse_agent(word, sets) for word in words if not word.startswith("!")]
    dropped = [_parse_agent(word[1:].strip(), sets) for word in words if word.startswith("!")]
    if any(part.star for part in dropped):
        raise InputError('"*" cannot be left out; name the crawlers that you mean')
    left_out = unique(token for part in dropped for token in part.tokens)
    gone = {token.lower() for token in left_out}
    tokens = unique(token for part in taken for token in part.tokens if token.lower() not in gone)
    stars = [part for part in taken if part.star]
    if not tokens and not stars:
        hint = '; "!" only leaves crawlers out of a set, as in ["*", "!GPTBot"]' if dropped else ""
        raise InputError(f"the set of agents is empty{hint}")
    # What one set with "*" leaves out stays out, unless another such set takes it in.
    inherited = [name for part in stars for name in part.left_out]
    inherited = [name for name in inherited if not any(part.takes_named(name) for part in stars)]
    listed = frozenset[str]().union(*(part.listed for part in (*taken, *dropped)))
    return Agents(", ".join(words), tokens, bool(stars), unique([*left_out, *inherited]), listed)


def _parse_agent(word: str, sets: Mapping[str, Agents]) -> Agents:
    if word == "*" or word.lower() == crawlers.DEFAULT:
        return Agents(word, (crawlers.DEFAULT,), star=word == "*")
    if word.startswith("@"):
        name = word[1:].lower()
        if name in crawlers.SETS:
            return Agents(word, crawlers.SETS[name])
        if name in sets:
            return sets[name]
        known = [f"@{name}" for name in (*crawlers.SETS, "default", *sets)]
        raise InputError(
            f"unknown set {quote(word)}{did_you_mean(word, known, 'there are ' + ', '.join(known))}"
        )
    if any(word.lower() in agents.listed for agents in sets.values()):
        return Agents(word, (crawlers.canonical(word),), listed=frozenset([word.lower()]))
    token = to_token(word)
    if names_several(word):
        raise InputError(f"{quote(word)} names more than one crawler; put commas between agents")
    if token.lower() in DEVICE_TOKENS:
        raise InputError(
            f'no crawler obeys {quote(token)}: Google\'s mobile and desktop crawlers both use the name "Googlebot"'
        )
    return Agents(word, (token,))


def unique(tokens: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for token in tokens:
        first.setdefault(token.lower(), token)
    return tuple(first.values())
