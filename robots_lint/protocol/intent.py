"""What an author had in mind: the crawlers that a User-agent line is for, and rules that hide an admin area."""

import re
from fnmatch import fnmatchcase

from robots_lint.protocol.crawlers import FAMILIES, KNOWN, canonical
from robots_lint.protocol.patterns import PathRule
from robots_lint.protocol.tokens import header_token, near_miss

# Nobody's token, but what people write when they mean one.
_BRANDS = {
    "Googlebot": "google google.com",
    "Bingbot": "bing microsoft msn",
    "Baiduspider": "baidu baidubot",
    "Slurp": "yahoo yahoobot",
    "Yandex": "yandex.com yandex.ru",
    "DuckDuckBot": "duckduckgo",
    "Applebot": "apple",
    "Yeti": "naver",
    "SeznamBot": "seznam",
    "GPTBot": "openai",
    "ChatGPT-User": "chatgpt",
    "ClaudeBot": "claude anthropic",
    "PerplexityBot": "perplexity",
    "CCBot": "commoncrawl",
    "Bytespider": "bytedance",
    "Amazonbot": "amazon",
    "SemrushBot": "semrush",
    "AhrefsBot": "ahrefs",
    "facebookexternalhit": "facebook",
    "Twitterbot": "twitter",
    "LinkedInBot": "linkedin",
    "Slackbot": "slack",
    "AdsBot-Google": "adsbot google-adsbot",
    "Mediapartners-Google": "mediapartners adsense",
}
BRANDS = {brand: token for token, brands in _BRANDS.items() for brand in brands.split()}
# One name in a path, also after a wildcard, or the value of Drupal's `?q=`. DNN keeps scripts in /Resources/Dashboard/.
_BACK_OFFICE = (
    r"(?i)(?<!resources)[/*=]_*(?:\w{0,10}[-_]?admin(?:istrat\w+|[-_]?(?:area|login|panel))?"
    r"|internal|intranet|staff|back[-_]?(?:end|office)|cms|dashboard|private)(?:\.\w+)?(?:[/*$?]|$)"
)


def blocks_admin_area(rule: PathRule) -> bool:
    return not rule.allow and re.search(_BACK_OFFICE, rule.pattern) is not None


def is_known(name: str) -> bool:
    return name.lower() in KNOWN or name.lower() in FAMILIES


def spelling(name: str) -> str:
    return FAMILIES.get(name.lower()) or canonical(name)


def meant_by(value: str) -> list[str]:
    """The known tokens that a value speaks of, be it a header, a list, a pattern or a typo."""
    value = value[:300]
    if "(" in value and ("/" in value or ";" in value):
        token = header_token(value) or ""
        return [spelling(token)] if is_known(token) else []
    items = (item.partition("/")[0].strip(" +:") for item in re.split(r"[,;|]", value))
    return list(dict.fromkeys(token for item in items if item for token in _meant_by_item(item)))


def _meant_by_item(item: str) -> list[str]:
    name = item.strip("* ")
    if is_known(name):
        return [spelling(name)]
    if meant := near_miss(name) or BRANDS.get(name.lower()):
        return [meant]
    if re.fullmatch(r"(?i)\*(?:bot|spider|crawler)\*?", item):
        return [crawler.token for token, crawler in KNOWN.items() if fnmatchcase(token, item.lower())]
    return [spelling(word) for word in name.split() if is_known(word)]
