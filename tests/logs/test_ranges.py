import pytest

from tests.logs.samples import BINGBOT, FAKE, RANGES, REAL, found, line, pages, ranges, report, site


def senders(project, *options):
    crawlers = report(project, *options)["crawlers"]
    return {each["token"]: (each["verified"], each["impostors"], each["unverified"]) for each in crawlers}


VERIFIED, IMPOSTOR, UNVERIFIED = (2, 0, 0), (1, 1, 0), (1, 0, 1)


@pytest.mark.parametrize(
    "address, sender",
    [
        *(
            (each, VERIFIED)
            for each in ("192.0.2.31", "2001:DB8:10:0::1", "::ffff:192.0.2.1", "192.0.2.1:80")
        ),
        ("[2001:db8:10::1]:443", VERIFIED),
        *(
            (each, IMPOSTOR)
            for each in ("192.0.2.32", "2001:db8:10:1::1", "::ffff:203.0.113.1", "::c000:201")
        ),
        *((each, UNVERIFIED) for each in ("10.0.0.7", "::1", "crawl.example.com", "-")),
    ],
)
def test_where_an_address_stands(project, address, sender):
    assert senders(site(project, line() + line(address=address)), *RANGES) == {"Googlebot": sender}


def test_an_anonymised_address_accuses_no_one(project):
    site(project, line(address="192.0.2.70") + line(address="192.0.2.0"))
    project.write("googlebot.json", ranges("192.0.2.64/27"))
    assert senders(project, *RANGES) == {"Googlebot": UNVERIFIED}
    assert "not verified: 1 request" in report(project, *RANGES)["notes"][0]


def test_a_list_of_local_addresses_judges_local_ones(project):
    site(project, line(address="127.0.0.1") + line(address="127.0.0.2"))
    project.write("googlebot.json", ranges("127.0.0.1/32"))
    assert senders(project, *RANGES) == {"Googlebot": IMPOSTOR}


def test_behind_a_proxy_no_one_is_accused(project):
    result = report(site(project, pages(9, address=FAKE) + line("/admin", address=FAKE)), *RANGES)
    assert [each["rule"] for each in result["findings"]] == ["crawler-disobeys"]
    assert senders(project, *RANGES) == {"Googlebot": (0, 0, 10)}
    assert "a proxy or a CDN hides the addresses" in result["notes"][0]


@pytest.mark.parametrize(
    "argument, covered",
    [
        ("common-crawlers.json", {"Googlebot", "Googlebot-Image", "GoogleOther"}),
        ("lists/Common-Crawlers (1).json", {"Googlebot", "Googlebot-Image", "GoogleOther"}),
        ("special-crawlers.json", {"AdsBot-Google-Mobile"}),
        ("bingbot-2026-03-01.json", {"Bingbot"}),
        ("searchbot.json", {"OAI-SearchBot"}),
        ("googlebot=a.json", {"Googlebot", "Googlebot-Image"}),
        ("NewBot=a.json", {"NewBot"}),
    ],
)
def test_whose_list_it_is(project, argument, covered):
    tokens = "Googlebot Googlebot-Image GoogleOther AdsBot-Google-Mobile bingbot OAI-SearchBot NewBot".split()
    site(project, "".join(line(agent=f"{token}/1.0") for token in tokens))
    project.write(argument.rpartition("=")[2], ranges("192.0.2.0/24").encode("utf-16"))
    assert {token for token, (real, *_) in senders(project, "--ranges", argument).items() if real} == covered


def test_lists_add_up_and_half_of_a_pair_accuses_no_one(project):
    site(project, line(agent="FeedFetcher-Google") + line(agent="FeedFetcher-Google", address=FAKE))
    names = ["user-triggered-fetchers.json", "user-triggered-fetchers-google.json"]
    project.lay(dict(zip(names, [ranges("192.0.2.0/24"), ranges("203.0.113.0/24")], strict=True)))
    assert senders(project, "--ranges", names[0]) == {"FeedFetcher-Google": UNVERIFIED}
    assert senders(project, *(f"--ranges={name}" for name in names)) == {"FeedFetcher-Google": VERIFIED}


@pytest.mark.parametrize(
    "argument, content, cause",
    [
        ("bingbot.json", '{"prefixes": []}', "has no prefixes"),
        ("bingbot.json", "[]", "has no prefixes"),
        ("bingbot.json", "<!doctype html>", "it is a web page"),
        ("bingbot.json", '{"prefixes": [', "line 1 column 15"),
        ("bingbot.json", ranges("192.0.2.0/99"), "is not an IPv4 or IPv6 prefix"),
        ("bingbot.json", " " * (5 << 20) + "{}", "larger than 5 MiB"),
        ("ips.json", ranges("192.0.2.0/24"), "Googlebot=ips.json"),
        ("Gooblebot=ips.json", ranges("192.0.2.0/24"), 'did you mean "Googlebot"'),
        ("Googlebot=", None, "FILE or CRAWLER=FILE"),
        ("https://example.com/bingbot.json", None, "download it first"),
        ("none.json", None, "cannot read none.json"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_list_is_refused(project, argument, content, cause):
    if content:
        project.write(argument.rpartition("=")[2], content)
    assert cause in site(project, line()).error("logs", "access.log", "--ranges", argument)


def forwarded(log, addresses):
    return log.replace("\n", f' "{addresses}"\n')


CDN = "198.51.100.7"


@pytest.mark.parametrize(
    "address, header, trusted, sender",
    [
        ("10.0.0.7", REAL, "", VERIFIED),
        ("10.0.0.7", f"{REAL}, 172.16.0.3", "", VERIFIED),
        ("::1", f"{FAKE},{REAL}:4000", "", VERIFIED),
        (REAL, FAKE, "", VERIFIED),
        (f"{REAL}, 10.0.0.7", "-", "", VERIFIED),
        (CDN, REAL, "198.51.100.0/24", VERIFIED),
        ("10.0.0.7", f"{REAL}, {CDN}", f"2001:db8:c::/48,\n{CDN}", VERIFIED),
        ("10.0.0.7", FAKE, "", IMPOSTOR),
        (CDN, FAKE, CDN, IMPOSTOR),
        (FAKE, "10.0.0.7", "", IMPOSTOR),
        (FAKE, REAL, "", UNVERIFIED),
        ("10.0.0.7", f"{REAL}, {FAKE}", "", UNVERIFIED),
        (f"{REAL}, {FAKE}", "-", "", UNVERIFIED),
        ("10.0.0.7", f"{REAL}, unknown", "", UNVERIFIED),
        ("10.0.0.7", "-", "", UNVERIFIED),
        (CDN, "-", CDN, UNVERIFIED),
    ],
)
def test_a_forwarded_address_counts_only_behind_a_trusted_proxy(project, address, header, trusted, sender):
    site(project, line() + forwarded(line(address=address), header))
    assert senders(project, *RANGES, "--trusted-proxy", trusted) == {"Googlebot": sender}


@pytest.mark.parametrize(
    "address, header, name",
    [
        ("10.0.0.7", REAL, "Googlebot"),
        (CDN, REAL, "Googlebot (unverified)"),
        ("10.0.0.7", "-", "Googlebot (unverified)"),
    ],
)
def test_behind_a_proxy_refusals_are_found_and_no_one_is_accused(project, address, header, name):
    site(project, line() + forwarded(pages(200, 403, address=address), header))
    [(_, message, _)] = found(project, *RANGES)
    assert message.startswith(f"{name} got 403 on 200 of 201 requests")
    assert found(site(project, line() + forwarded(pages(200, address=address), header)), *RANGES) == []


@pytest.mark.parametrize("end", [f' "example.com" "{REAL}"', f" rt=0.1 xff={REAL}", f" for={REAL}:443"])
def test_a_forwarded_address_in_any_field_prevents_a_false_fake(project, end):
    site(project, line() + pages(60, 403, address=CDN).replace("\n", end + "\n"))
    [(_, message, _)] = found(project, *RANGES)
    assert message.startswith("Googlebot (unverified) got 403 on 60 of 61 requests")


def test_a_proxy_that_is_not_trusted_is_pointed_out(project):
    [note] = report(site(project, forwarded(pages(3, address=CDN), REAL)), *RANGES)["notes"]
    assert "3 requests from 198.51.100.0/24" in note and "--trusted-proxy" in note
    [note] = report(site(project, line() + pages(9, 403, address=CDN)), *RANGES)["notes"]
    assert "9 fake requests got a refusal" in note and "--trusted-proxy" in note
    [(_, _, advice)] = found(site(project, line() + pages(9, address=CDN)), *RANGES)
    assert advice.startswith("if that is your proxy or CDN")
    assert 'not "cloudflare"' in project.error("logs", "access.log", "--trusted-proxy=cloudflare")


def test_a_crawler_that_moved_between_lists_is_fake_only_outside_both(project):
    site(
        project,
        line()
        + line(agent="Storebot-Google/1.0", address=CDN)
        + line(agent="Storebot-Google/1.0", address=FAKE),
    )
    project.write("special-crawlers.json", ranges(CDN))
    assert senders(project, *RANGES)["Storebot-Google"] == (0, 0, 2)
    assert senders(project, *RANGES, "--ranges=special-crawlers.json")["Storebot-Google"] == (1, 1, 0)


def test_the_network_to_block_leaves_out_the_real_crawler(project):
    [(_, message, _)] = found(site(project, line() + line(address="192.0.2.70")), *RANGES)
    assert message.endswith("from 192.0.2.64/26")


def test_impostors_are_named_by_network(project):
    site(project, line() + pages(2, address=FAKE) + line(address="2001:db8:bad::1", agent="Googlebot-News"))
    [(rule, message, _)] = found(project, *RANGES)
    assert (rule, message) == (
        "fake-crawler",
        "3 of 4 requests as Googlebot came from outside its ranges and were let in, "
        "from 203.0.113.0/24 and 2001:db8:bad::/48",
    )


@pytest.mark.parametrize(
    "log, fires",
    [
        (pages(5) + line(address=FAKE), True),
        (pages(500) + pages(4, address=FAKE), False),
        (pages(5) + pages(50, 403, address=FAKE), False),
        (pages(5) + pages(50, address=FAKE, agent=BINGBOT), False),
        (pages(5) + line(address=FAKE) + pages(200, agent=BINGBOT), False),
    ],
    ids=["small log", "background", "turned away", "no list", "one in a large log"],
)
def test_when_impostors_are_a_finding(project, log, fires):
    assert [rule for rule, *_ in found(site(project, log), *RANGES)] == ["fake-crawler"] * fires
