"""Crawler names: what a User-agent line or header names, and names that are nearly right."""

import re
from collections.abc import Iterator

from robots_lint.errors import InputError
from robots_lint.protocol.crawlers import KNOWN, canonical
from robots_lint.text import quote, within_edits

_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_"
_NAME = _LETTERS + "0123456789."

DEVICE_TOKENS = ("googlebot-mobile", "googlebot-smartphone", "googlebot-desktop")
# What a header calls a crawler that answers to a shorter token.
_VARIANTS = {
    "duckduckbot-https": "DuckDuckBot",
    "slackbot-linkexpanding": "Slackbot",
    "yahoo! slurp": "Slurp",
}
_GENERIC = r"(?i)(?:web[-_]?)?(?:bot|robot|spider|crawler|crawl)s?"
_PHONES = r"(?i)cubot"
# The real header of Apple's link previews names all three.
_APPLE_PREVIEWS = {"facebookexternalhit", "facebot", "twitterbot"}


def _leading(text: str, alphabet: str) -> str:
    return text[: len(text) - len(text.lstrip(alphabet))]


def named_by(value: bytes) -> tuple[str, ...]:
    """The tokens that a User-agent value names: its whole name first, then the part Google reads.

    The two differ where a name has digits or dots, as `MJ12bot` does.
    """
    if value[:1] == b"*":
        return ("*",) if not value[1:2].strip() else ()
    text = value.decode("latin-1")
    names = (_leading(text, _NAME).rstrip("."), _leading(text, _LETTERS))
    return tuple(name for name in dict.fromkeys(names) if name)


def is_token(text: str) -> bool:
    return bool(text.strip(".")) and not text.strip(_NAME)


def to_token(agent: str) -> str:
    """The token for a crawler's name or its whole User-Agent header."""
    agent = agent.strip()
    if is_token(agent):
        return canonical(agent.rstrip("."))
    if agent.lower() in _VARIANTS:
        return _VARIANTS[agent.lower()]
    if not agent:
        raise InputError("the agent is empty")
    looks_like_header = "/" in agent or "(" in agent
    is_list_with_slashes = agent.rpartition("/")[2].lower() in KNOWN and " " not in agent
    if not looks_like_header or is_list_with_slashes:
        raise InputError(
            f"{quote(agent)} is not a crawler's name; write one name such as Googlebot, "
            "or a full User-Agent header, and put commas between agents"
        )
    token = header_token(agent)
    if token is None:
        raise InputError(f"the header {quote(agent)} names no crawler; write the crawler's name instead")
    return token


def _without_remarks(header: str) -> str:
    return re.sub(r"(?i)^user-agent:|https?://[^\s;)]*|\blike \w+", " ", header[:2000])


def _products(header: str) -> list[str]:
    words = (word.partition("/")[0] for word in re.split(r"[\s;,()+]+", header))
    return [word for word in words if is_token(word)]


def names_several(agent: str) -> bool:
    """Whether what looks like one header is rather a list, as in `Googlebot/2.1 Bingbot/2.0`."""
    if is_token(agent):
        return False
    header = _without_remarks(agent)
    outside = _products(re.sub(r"\([^()]*\)", " ", header))
    crawlers = {word.lower() for word in _products(header) if word.lower() in KNOWN}
    crawlers |= {word.lower() for word in outside if re.search(r"(?i)\w(?:bot|crawler|spider)", word)}
    if crawlers == _APPLE_PREVIEWS:
        return False
    return len(crawlers) > 1 or any(word.lower() in ("and", "or", "but") for word in outside[1:])


def header_token(header: str) -> str | None:
    header = _without_remarks(header)
    words = [_VARIANTS.get(word.lower(), word) for word in _products(header)]
    candidates = [
        *(word for word in words if word.lower() in KNOWN or word.lower() in DEVICE_TOKENS),
        *_self_named(header),
        *re.findall(r"compatible; *(?!MSIE)([A-Za-z][A-Za-z0-9._-]*)", header),
    ]
    if words and words[0].lower() != "mozilla":
        candidates.append(words[0])
    return canonical(candidates[0]) if candidates else None


def _self_named(header: str) -> Iterator[str]:
    """Names that say what they are. In `Sogou web spider`, the name is the first word."""
    for phrase in re.split(r"[;,()]|/\S*", header):
        words = [word for word in phrase.split() if is_token(word)]
        for word in words:
            if re.fullmatch(_GENERIC, word):
                if not re.fullmatch(_GENERIC, words[0]):
                    yield words[0]
            elif re.search("(?i)bot|crawl|spider", word) and not re.match(_PHONES, word):
                yield word


def _bare(token: str) -> str:
    return token.lower().replace("-", "").replace("_", "").replace(" ", "").replace(".", "")


_BY_BARE_NAME = {_bare(token): crawler.token for token, crawler in KNOWN.items()}


def near_miss(token: str) -> str | None:
    """The known token that this one misspells, if any."""
    if token.lower() in KNOWN:
        return None
    bare = _bare(token)
    if bare in _BY_BARE_NAME:
        return _BY_BARE_NAME[bare]
    for name, known in _BY_BARE_NAME.items():
        if len(name) < 5 or not within_edits(bare, name, 1):
            continue
        # Short names are one letter away from other real crawlers, so they must keep their letters.
        keeps_letters = sorted(bare) == sorted(name) or (
            len(bare) != len(name) > 5 and set(bare) == set(name)
        )
        long_enough = 7 if len(bare) < len(name) else 8
        if keeps_letters or (bare[0] == name[0] and len(name) >= long_enough):
            return known
    return None
