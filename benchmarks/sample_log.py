"""A seeded access log of a shop, for the benchmark, the tests and the picture in the docs."""

import json
import random
from datetime import datetime, timedelta

ROBOTS = "User-agent: *\nDisallow: /cart/\nDisallow: /*?print=\n\nUser-agent: Bytespider\nDisallow: /\n"
RANGES = {
    "common-crawlers.json": [{"ipv4Prefix": "192.0.2.0/26"}, {"ipv6Prefix": "2001:db8:10::/64"}],
    "bingbot.json": [{"ipv4Prefix": "192.0.2.64/26"}],
}
# Each crawler's weight, and the first of its addresses.
CRAWLERS = {
    "Googlebot/2.1; +http://www.google.com/bot.html": (40, 0),
    "bingbot/2.0; +http://www.bing.com/bingbot.htm": (20, 64),
    "GPTBot/1.2; +https://openai.com/gptbot": (14, 128),
    "ClaudeBot/1.0; +claudebot@anthropic.com": (9, 128),
    "AhrefsBot/7.0; +http://ahrefs.com/robot/": (8, 192),
    "Applebot/0.1; +http://www.apple.com/go/applebot": (3, 192),
}
WEIGHTS = [weight for weight, _ in CRAWLERS.values()]
BROWSER = "Mozilla/5.0 ({}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0.{}.0 Safari/537.36"
SYSTEMS = ("Windows NT 10.0; Win64; x64", "Macintosh; Intel Mac OS X 10_15_7", "Linux; Android 10; K")
SECTIONS = ["products"] * 5 + ["blog"] * 3 + ["help", "brands"]
START = datetime(2026, 3, 1)


def write_site(folder):
    """The files that go with the log, and the options that name them."""
    (folder / "robots.txt").write_text(ROBOTS)
    for name, prefixes in RANGES.items():
        (folder / name).write_text(json.dumps({"creationTime": "2026-03-01T00:00:00", "prefixes": prefixes}))
    return [word for name in RANGES for word in ("--ranges", name)]


def lines(size, crawler_share=0.25, days=14, troubled=False):
    """Nearly all URLs are distinct. A troubled site has a trap, impostors, and a firewall that stops Bingbot."""
    rng = random.Random(0)
    for number in range(size):
        time = START + timedelta(days=days * number / size)
        url = f"/{rng.choice(SECTIONS)}/item-{rng.randrange(10**7)}"
        if rng.random() < 0.08:
            url += "?page=2"
        status = rng.choices((200, 304, 301, 404, 503), (870, 60, 40, 25, 5))[0]
        if rng.random() < crawler_share:
            agent = rng.choices(list(CRAWLERS), WEIGHTS)[0]
            address, referrer = f"192.0.2.{CRAWLERS[agent][1] + rng.randrange(1, 60)}", "-"
            if rng.random() < 0.005:
                address = f"203.0.113.{rng.randrange(1, 255)}"
            if troubled:
                address, url, status = _trouble(rng, agent, number / size) or (address, url, status)
            agent = f"Mozilla/5.0 (compatible; {agent})"
        else:
            agent = BROWSER.format(rng.choice(SYSTEMS), rng.randrange(120, 140), rng.randrange(40))
            address, referrer = f"198.51.100.{rng.randrange(1, 255)}", "https://example.com/products/"
        yield (
            f'{address} - - [{time:%d/%b/%Y:%H:%M:%S} +0000] "GET {url} HTTP/1.1" {status} '
            f'{rng.randrange(500, 90_000)} "{referrer}" "{agent}"\n'
        )


def _trouble(rng, agent, progress):
    if agent.startswith("bingbot") and progress > 0.72:
        return "192.0.2.70", f"/blog/post-{rng.randrange(900)}", 403
    if agent.startswith("Googlebot") and rng.random() < 0.08:
        return f"203.0.113.{rng.randrange(40, 44)}", f"/products/item-{rng.randrange(900)}", 200
    if agent.startswith("Googlebot") and rng.random() < 1.1 * progress:
        colour, size = rng.choice(["red", "blue", "teal", "grey", "pink"]), rng.randrange(36, 48)
        return (
            "2001:db8:10::7",
            f"/shoes/?colour={colour}&size={size}&sort={rng.choice(['new', 'price'])}",
            200,
        )
    return None
