import pytest

import robots_lint
from robots_lint.protocol.crawlers import CRAWLERS, KNOWN, SETS, purpose_of
from robots_lint.protocol.tokens import near_miss, to_token
from tests.support import group

FILE = "".join(group([f"Disallow: /{name}/"], name) for name in ("Googlebot", "msnbot", "Yandex", "MJ12bot"))
FILE += group(["Disallow: /star/"]) + group(["Disallow:"], "Googlebot-News")


@pytest.mark.parametrize(
    ("agent", "blocked"),
    [
        ("googlebot", ["Googlebot"]),
        ("Googlebot-Image", ["Googlebot"]),
        ("Googlebot-News", []),
        ("Applebot", ["Googlebot"]),
        ("Google-Extended", ["star"]),
        ("Bingbot", ["msnbot"]),
        ("YandexBot", ["Yandex"]),
        ("YandexImages", ["Yandex"]),
        ("YandexMobileBot", []),
        ("AdsBot-Google", []),
        ("__usage_ai-training", []),
        ("MJ12bot", ["MJ12bot"]),
        ("MJ13bot", ["star"]),
        ("@default", ["star"]),
    ],
)
def test_a_crawler_obeys_the_first_token_of_its_chain(agent, blocked):
    robots = robots_lint.parse(FILE)
    areas = ("Googlebot", "msnbot", "Yandex", "MJ12bot", "star")
    assert [area for area in areas if not robots.allowed(f"/{area}/", agent)] == blocked


@pytest.mark.parametrize(
    ("header", "token"),
    [
        (
            "Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/999.0.1.2 "
            "Mobile Safari/537.36 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
            "Googlebot",
        ),
        ("Googlebot-Image/1.0", "Googlebot-Image"),
        ("Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)", "Bingbot"),
        ("Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; ChatGPT-User/1.0", "ChatGPT-User"),
        ("Mozilla/5.0 (compatible; MJ12bot/v1.4.8; http://mj12bot.com/)", "MJ12bot"),
        ("TelegramBot (like TwitterBot)", "TelegramBot"),
        ("curl/8.0", "curl"),
        ("Mozilla/5.0 (compatible; Yahoo! Slurp; http://help.yahoo.com/help/us/ysearch/slurp)", "Slurp"),
        ("Yahoo! Slurp", "Slurp"),
        ("DuckDuckBot-Https/1.1; (+https://duckduckgo.com/duckduckbot)", "DuckDuckBot"),
        ("Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)", "Slackbot"),
        ("Sogou web spider/4.0(+http://www.sogou.com/docs/help/webmasters.htm#07)", "Sogou"),
        ("Mozilla/5.0 (compatible; Acme bot/1.0)", "Acme"),
        ("Mozilla/5.0 (compatible; Example/1.0; bot; spider)", "Example"),
        ("Mozilla/5.0 (Linux; Android 9; CUBOT_P20) Chrome/96.0 (compatible; NewsBot/1.0)", "NewsBot"),
        ("Mozilla/5.0 (compatible; adidxbot/2.0; +http://www.bing.com/bingbot.htm)", "adidxbot"),
        ("Baiduspider-image+(+http://www.baidu.com/search/spider.htm)", "Baiduspider-image"),
        ("Baiduspider+(+http://www.baidu.com/search/spider.htm)", "Baiduspider"),
    ],
)
def test_headers_map_to_tokens(header, token):
    assert to_token(header) == token


@pytest.mark.parametrize(
    "agent",
    [
        "Mozilla/5.0 (X11; Linux) Firefox/140.0",
        "Mozilla/5.0 (Linux; Android 8.1.0; CUBOT MAX 3) Chrome/96.0",
        "Googlebot Bingbot",
        "",
    ],
)
def test_what_names_no_crawler_is_refused(agent):
    with pytest.raises(ValueError, match=r"no crawler|not a crawler|empty"):
        to_token(agent)


@pytest.mark.parametrize(
    ("token", "meant"),
    [("Googelbot", "Googlebot"), ("GPT-Bot", "GPTBot"), ("GTPBot", "GPTBot"), ("Claudbot", "ClaudeBot")],
)
def test_near_misses(token, meant):
    assert near_miss(token) == meant


def test_other_names_are_no_near_misses():
    others = [
        "msnbot",
        "Yandex",
        "aibot",
        "cbBot",
        "Pingbot",
        "dotbot",
        "obot",
        "CCCP",
        "Pinterest",
        "Facebot",
        "YodaoBot",
    ]
    assert [token for token in [*KNOWN, *others] if near_miss(token)] == []


@pytest.mark.parametrize("name", ["ai-training", "ai-search", "ai-user", "social"])
def test_a_set_has_every_crawler_of_its_purpose(name):
    assert list(SETS[name]) == [crawler.token for crawler in CRAWLERS if crawler.purpose == name]


@pytest.mark.parametrize(
    ("token", "agents"),
    [("Amzn-SearchBot", "@ai"), ("Google-Agent", "@ai-user"), ("Slackbot", "@social")],
)
def test_blocking_one_member_fails_a_claim_about_its_set(token, agents):
    robots = robots_lint.parse(group(["Disallow: /admin"]) + group(["Disallow: /"], token))
    with pytest.raises(robots_lint.ExpectationError, match=token):
        robots.expect(f"/ must be allowed for {agents}")


def test_the_search_set_is_the_major_engines():
    assert SETS["search"] == (
        *("Googlebot", "Googlebot-Image", "Googlebot-Video", "Googlebot-News"),
        *("Bingbot", "Applebot", "YandexBot", "DuckDuckBot", "Baiduspider", "Yeti"),
    )
    assert purpose_of("PetalBot") == "search"
    robots_lint.parse(group(["Disallow: /"], "PetalBot")).expect("/ must be allowed for @search")


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("AhrefBot", "AhrefsBot"),
        ("Petal-Bot", "PetalBot"),
        ("semrush", "SemrushBot"),
        ("baidu", "Baiduspider"),
    ],
)
def test_an_expectation_about_a_typo_or_a_brand_is_refused(name, meant):
    with pytest.raises(ValueError, match=f'did you mean "{meant}"'):
        robots_lint.parse(FILE).expect(f"/ must be allowed for {name}")
