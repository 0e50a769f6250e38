"""The table of known crawlers."""

from typing import NamedTuple

DEFAULT = "@default"

IGNORES = "ignores robots.txt"
MAY_IGNORE = "may ignore robots.txt"
REPORTED = "is reported not to obey robots.txt"
RETIRED = "retired"

AI_PURPOSES = ("ai-training", "ai-search", "ai-user")
_SET_NAMES = ("search", *AI_PURPOSES, "social")
# @search is the web crawler of each major engine, with the variants that carry its name (Googlebot-Image).
# Other search crawlers stay out, because sites turn ones such as PetalBot away on purpose.
_MAJOR_ENGINES = ("Googlebot", "Bingbot", "Applebot", "YandexBot", "DuckDuckBot", "Baiduspider", "Yeti")


class Crawler(NamedTuple):
    token: str
    purpose: str  # a set's name, "ads", "seo", "other" or "retired"
    fallbacks: tuple[str, ...]  # the tokens it looks for after its own
    source: str  # the operator's documentation; empty where there is none
    caveat: str = ""
    control: bool = False  # a token that governs how content is used; nothing fetches under it
    note: str = ""
    checked: str = "2026-12"

    @property
    def set_name(self) -> str:
        """The set that it belongs to, without the `@`; empty if there is none."""
        if self.purpose == "search" and self.token.partition("-")[0] not in _MAJOR_ENGINES:
            return ""
        return self.purpose if self.purpose in _SET_NAMES else ""


_GOOGLE = "developers.google.com/crawling/docs/crawlers-fetchers/google-common-crawlers"
_GOOGLE_SPECIAL = "developers.google.com/crawling/docs/crawlers-fetchers/google-special-case-crawlers"
_GOOGLE_USER = "developers.google.com/crawling/docs/crawlers-fetchers/google-user-triggered-fetchers"
_AMAZON = "developer.amazon.com/amazonbot"
_ANTHROPIC = "support.claude.com/en/articles/8896518"
_APPLE = "support.apple.com/en-us/119829"
_BING = "www.bing.com/webmasters/help/which-crawlers-does-bing-use-8c184ec0"
_DUCK = "duckduckgo.com/duckduckgo-help-pages/results/"
_META = "developers.facebook.com/docs/sharing/webmasters/web-crawlers"
_MISTRAL = "docs.mistral.ai/en/robots"
_OPENAI = "developers.openai.com/api/docs/bots"
_PERPLEXITY = "docs.perplexity.ai/docs/resources/perplexity-crawlers"
_TWITTER = "developer.x.com/en/docs/x-for-websites/cards/guides/getting-started"
_YANDEX = "yandex.com/support/webmaster/en/robot-workings/user-agent"
_YANDEX_ROBOTS = "yandex.com/support/webmaster/robot-workings/check-yandex-robots.html"
_SEZNAM = "o-seznam.cz/napoveda/vyhledavani/en/crawling-control"
_YAHOO = "help.yahoo.com/l/us/yahoo/search/webcrawler/slurp-02.html"

GOOGLEBOT = "Googlebot"

_STAR = ("*",)
_GOOGLEBOT_STAR = (GOOGLEBOT, "*")
_YANDEX_STAR = ("Yandex", "*")
_LIKE_SEARCH = "unless named, it follows the rules for other search crawlers; which, Amazon does not say"
_INFERRED = "fallback inferred"
_ORDER = "order of fallbacks inferred"

CRAWLERS = (
    Crawler("Googlebot", "search", _STAR, _GOOGLE, note="phone and desktop alike"),
    Crawler("Googlebot-Image", "search", _GOOGLEBOT_STAR, _GOOGLE, note=_ORDER),
    Crawler("Googlebot-Video", "search", _GOOGLEBOT_STAR, _GOOGLE, note=_ORDER),
    Crawler("Googlebot-News", "search", _GOOGLEBOT_STAR, _GOOGLE),
    Crawler("Bingbot", "search", ("msnbot", "*"), _BING, note="msnbot last confirmed in 2012"),
    Crawler("Applebot", "search", _GOOGLEBOT_STAR, _APPLE),
    Crawler("YandexBot", "search", _YANDEX_STAR, _YANDEX),
    Crawler("DuckDuckBot", "search", _STAR, _DUCK + "duckduckbot", note=_INFERRED),
    Crawler("Baiduspider", "search", _STAR, "www.baidu.com/search/robots_english.html", note=_INFERRED),
    Crawler("Yeti", "search", _STAR, "searchadvisor.naver.com/guide/seo-basic-robots", note=_INFERRED),
    Crawler("YandexImages", "search", _YANDEX_STAR, _YANDEX),
    Crawler("YandexVideo", "search", _YANDEX_STAR, _YANDEX),
    Crawler("YandexMedia", "search", _YANDEX_STAR, _YANDEX),
    Crawler("YandexBlogs", "search", _YANDEX_STAR, _YANDEX),
    Crawler("SeznamBot", "search", _STAR, _SEZNAM),
    Crawler("PetalBot", "search", _STAR, "aspiegel.com/petalbot", note=_INFERRED),
    Crawler("Slurp", "search", _STAR, _YAHOO, note="Yahoo's; takes any name that contains its own"),
    Crawler("GPTBot", "ai-training", _STAR, _OPENAI),
    Crawler("ClaudeBot", "ai-training", _STAR, _ANTHROPIC),
    Crawler("CCBot", "ai-training", _STAR, "commoncrawl.org/ccbot"),
    Crawler("Meta-ExternalAgent", "ai-training", _STAR, _META),
    Crawler("Amazonbot", "ai-training", _STAR, _AMAZON),
    Crawler("MistralAI-Training", "ai-training", _STAR, _MISTRAL),
    Crawler("AI2Bot", "ai-training", _STAR, "allenai.org/crawler"),
    Crawler("Bytespider", "ai-training", _STAR, "", REPORTED),
    Crawler(
        "Google-Extended",
        "ai-training",
        _STAR,
        _GOOGLE,
        control=True,
        note=f"Gemini, not Search; {_INFERRED}",
    ),
    Crawler("Applebot-Extended", "ai-training", _STAR, _APPLE, control=True, note=_INFERRED),
    Crawler("OAI-SearchBot", "ai-search", _STAR, _OPENAI),
    Crawler("Claude-SearchBot", "ai-search", _STAR, _ANTHROPIC),
    Crawler("PerplexityBot", "ai-search", _STAR, _PERPLEXITY),
    Crawler("Meta-WebIndexer", "ai-search", _STAR, _META),
    Crawler("MistralAI-Index", "ai-search", _STAR, _MISTRAL),
    Crawler("DuckAssistBot", "ai-search", _STAR, _DUCK + "duckassistbot"),
    Crawler("YouBot", "ai-search", _STAR, "docs.you.com/youbot"),
    Crawler("Amzn-SearchBot", "ai-search", _STAR, _AMAZON, note=_LIKE_SEARCH),
    Crawler("Claude-User", "ai-user", _STAR, _ANTHROPIC),
    Crawler("MistralAI-User", "ai-user", _STAR, _MISTRAL),
    Crawler("ChatGPT-User", "ai-user", _STAR, _OPENAI, MAY_IGNORE),
    Crawler("Perplexity-User", "ai-user", _STAR, _PERPLEXITY, MAY_IGNORE),
    Crawler("Meta-ExternalFetcher", "ai-user", _STAR, _META, MAY_IGNORE),
    Crawler("Amzn-User", "ai-user", _STAR, _AMAZON, MAY_IGNORE),
    Crawler("Google-Agent", "ai-user", _STAR, _GOOGLE_USER, MAY_IGNORE),
    Crawler("Google-GeminiNotebook", "ai-user", _STAR, _GOOGLE_USER, MAY_IGNORE),
    Crawler("Twitterbot", "social", _STAR, _TWITTER),
    Crawler("facebookexternalhit", "social", _STAR, _META, note="may bypass the file for security checks"),
    Crawler("LinkedInBot", "social", _STAR, ""),
    Crawler("Pinterestbot", "social", _STAR, "help.pinterest.com/en/business/article/pinterestbot"),
    Crawler("Slackbot", "social", _STAR, "api.slack.com/robots", REPORTED),
    Crawler("adidxbot", "ads", _STAR, _BING, note=_INFERRED),
    Crawler("OAI-AdsBot", "ads", _STAR, _OPENAI, note=_INFERRED),
    Crawler("AhrefsBot", "seo", _STAR, "ahrefs.com/robot", note=_INFERRED),
    Crawler("SemrushBot", "seo", _STAR, "www.semrush.com/bot", note=_INFERRED),
    Crawler("Google-InspectionTool", "other", _GOOGLEBOT_STAR, _GOOGLE, note=_ORDER),
    Crawler("Google-CloudVertexBot", "other", _GOOGLEBOT_STAR, _GOOGLE, note=_ORDER),
    Crawler("GoogleOther", "other", _STAR, _GOOGLE),
    Crawler("GoogleOther-Image", "other", ("GoogleOther", "*"), _GOOGLE, note=_ORDER),
    Crawler("GoogleOther-Video", "other", ("GoogleOther", "*"), _GOOGLE, note=_ORDER),
    Crawler("AdsBot-Google", "other", (), _GOOGLE_SPECIAL),
    Crawler("AdsBot-Google-Mobile", "other", (), _GOOGLE_SPECIAL),
    Crawler("Mediapartners-Google", "other", (), _GOOGLE_SPECIAL),
    Crawler("Storebot-Google", "other", _STAR, _GOOGLE_SPECIAL, MAY_IGNORE, checked="2026-08"),
    Crawler("Google-Safety", "other", _STAR, _GOOGLE_SPECIAL, IGNORES),
    Crawler("APIs-Google", "other", (), _GOOGLE_SPECIAL),
    Crawler("FeedFetcher-Google", "other", _STAR, _GOOGLE_USER, IGNORES),
    Crawler("YandexImageResizer", "other", _YANDEX_STAR, _YANDEX),
    Crawler("YandexWebmaster", "other", _YANDEX_STAR, _YANDEX),
    Crawler("YandexMobileBot", "other", (), _YANDEX_ROBOTS),
    Crawler("__usage_ai-training", "other", (), "", control=True, note="an individual IETF draft of 2026-10"),
    Crawler("anthropic-ai", RETIRED, _STAR, _ANTHROPIC, note="replaced by ClaudeBot"),
    Crawler("Claude-Web", RETIRED, _STAR, _ANTHROPIC, note="replaced by ClaudeBot"),
    Crawler("AdsBot-Google-Mobile-Apps", RETIRED, (), _GOOGLE_SPECIAL, note="replaced by AdsBot-Google"),
)

KNOWN = {crawler.token.lower(): crawler for crawler in CRAWLERS}


def _members(*set_names: str) -> tuple[str, ...]:
    return tuple(crawler.token for crawler in CRAWLERS if crawler.set_name in set_names)


# Names such as `Yandex`, which several crawlers answer to and none is called.
FAMILIES = {
    name.lower(): name
    for crawler in CRAWLERS
    for name in crawler.fallbacks
    if name.lower() not in ("*", *KNOWN)
}
SETS = {name: _members(name) for name in _SET_NAMES}
SETS["ai"] = _members(*AI_PURPOSES)


def chain(agent: str) -> tuple[str, ...]:
    """The tokens that a crawler looks for, in order and in lower case."""
    if agent == DEFAULT:
        return _STAR
    token = agent.lower()
    if "/" in token[1:]:  # as lists have it, with a version
        return token, *chain(token.partition("/")[0])
    fallbacks = KNOWN[token].fallbacks if token in KNOWN else _STAR
    return token, *(name.lower() for name in fallbacks)


def canonical(token: str) -> str:
    """The operator's spelling of a known token; any other token as it is."""
    crawler = KNOWN.get(token.lower())
    return crawler.token if crawler else token


def purpose_of(token: str) -> str:
    """Empty for an unknown crawler."""
    crawler = KNOWN.get(token.lower())
    return crawler.purpose if crawler else ""


def feeds_search_or_ai(token: str) -> bool:
    return purpose_of(token) in ("search", *AI_PURPOSES)


def is_googles(token: str) -> bool:
    return "google" in token.lower() and token.lower() in KNOWN


def is_control(token: str) -> bool:
    crawler = KNOWN.get(token.lower())
    return crawler is not None and crawler.control


def caveat(token: str) -> str:
    """A sentence for a crawler that may not do what the file says; empty for the others."""
    crawler = KNOWN.get(token.lower())
    return f"{crawler.token} {crawler.caveat}" if crawler and crawler.caveat else ""


def ignores_delays(token: str) -> bool:
    """Google, Yandex, Apple and Amazon all say that they skip Crawl-delay."""
    return is_googles(token) or token.lower().startswith(("yandex", "applebot", "amazonbot"))


def may_be_search(agent: str) -> bool:
    """The crawlers that a file does not name include search engines."""
    return agent == DEFAULT or agent.lower() in FAMILIES or purpose_of(agent) == "search"
