"""Which crawler a logged User-Agent header claims to be."""

import re

from robots_lint.protocol.crawlers import KNOWN
from robots_lint.protocol.tokens import DEVICE_TOKENS, header_token

# Cubot makes phones.
_ROBOT = r"bot(?<!cubot)|crawl|spider"
_ODD_NAMES = [re.escape(token) for token in KNOWN if not re.search(_ROBOT, token)]
_MAY_BE_A_CRAWLER = re.compile("|".join([_ROBOT, r"https?://", *_ODD_NAMES])).search
_IS_A_NAME = re.compile(r"[A-Za-z0-9][\w-]*[A-Za-z][\w-]*(?:\.[A-Za-z][\w-]*)*").fullmatch
_LONGEST_NAME = 40
_LONGEST_HEADER = 1000


def crawler_named(header: str) -> str:
    """Its token. Empty for a browser, an app or a script: a crawler says "bot", or links to its operator."""
    header = header[:_LONGEST_HEADER]
    if not _MAY_BE_A_CRAWLER(header.lower()):
        return ""
    token = header_token(header) or ""
    name = token.lower()
    if name in KNOWN:
        return token
    if name in DEVICE_TOKENS:
        return "Googlebot"
    says_so = re.search(_ROBOT, name) or re.search(r"[+ (;]https?://", header)
    return token if says_so and len(token) <= _LONGEST_NAME and _IS_A_NAME(token) else ""
