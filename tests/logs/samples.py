"""Log lines and range files for the tests."""

import json

GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
BINGBOT = "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
REAL, FAKE, PERSON = "192.0.2.5", "203.0.113.40", "198.51.100.20"
RANGES = ("--ranges", "googlebot.json")


def ranges(*prefixes):
    return json.dumps({"prefixes": [{f"ipv{6 if ':' in each else 4}Prefix": each} for each in prefixes]})


def line(url="/", status=200, *, address=REAL, agent=GOOGLEBOT, day=1, time="10:00", method="GET", host=""):
    head = f"{host} {address} - - [{day:02}/Mar/2026:{time}:00 +0000]".lstrip()
    return f'{head} "{method} {url} HTTP/1.1" {status} 512 "-" "{agent}"\n'


def pages(number, status=200, **fields):
    return "".join(line(f"/blog/{page}", status, **fields) for page in range(number))


def caddy(agent=GOOGLEBOT, **fields):
    request = {"remote_ip": "10.0.0.1", "client_ip": REAL, "method": "GET", "host": "Example.com:443"}
    request |= {"uri": "/a?q=1", "headers": {"User-Agent": [agent]} if agent else {}}
    return json.dumps({"ts": 1772359200.5, "request": request, "status": 200} | fields) + "\n"


def site(project, log, robots="User-agent: *\nDisallow: /admin\n"):
    files = {"access.log": log, "googlebot.json": ranges("192.0.2.0/27", "2001:db8:10::/64")}
    return project.lay(files | ({"robots.txt": robots} if robots is not None else {}))


def report(project, *options):
    result = project.run("logs", "access.log", "--format=json", *options)
    assert result.code != 2, result.err
    return result.json


def found(project, *options):
    return [(each["rule"], each["message"], each["help"]) for each in report(project, *options)["findings"]]
