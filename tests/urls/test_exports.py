"""Search Console exports, localised tables, feeds and logs."""

import gzip
import io
import json
import random
import zipfile

import pytest

from robots_lint.urls import archives, reading
from tests.support import CLOSED_ADMIN, sitemap

A, B = "https://example.com/admin/é", "https://example.com/b?x=1&y=2"
ENGLISH = "Top pages,Clicks,Impressions,CTR,Position"
OTHERS = {
    "Suchanfragen.csv": f"Suchanfragen,Klicks,Impressionen,CTR,Position\n{A},9,9,1%,1\nschuhe,8,9,1%,1\n",
    "Filter.csv": f"Filter,Wert\nSuchtyp,Web\nDatum,Letzte 3 Monate\nSeite,{B}\n",
    "Länder.csv": "Land,Klicks,Impressionen,CTR,Position\nÖsterreich,1,2,50%,1\n",
    "Leer.csv": "",
    "readme.pdf": "%PDF",
    "__MACOSX/._Seiten.csv": "\0\5\26\7",
    "folder/": "",
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def pages(header=ENGLISH, clicks="1234", rest="9999,1.5%,2.5"):
    return f'{header}\n{A},"{clicks}",{rest}\n{B},1,{rest}\n'


@pytest.fixture
def site(project):
    return project.lay({"old.txt": "", "robots.txt": CLOSED_ADMIN})


def urls_in(site, data, *options):
    site.write("list", data)
    result = site.run("test", "robots.txt", "--urls=list", "--format=json", *options)
    assert result.code != 2, result.err
    return [entry["url"] for entry in result.json["results"]]


def cost_of(site, data):
    site.write("list", data)
    result = site.run("diff", "old.txt", "robots.txt", "--urls=list", "--format=json")
    assert (result.code, result.err) == (1, "")
    return tuple(result.json["changes"][0][key] for key in ("urls", "weight", "unit"))


def refusal(site, data, *options):
    site.write("list", data)
    return site.error("diff", "old.txt", "robots.txt", "--urls=list", *options)


@pytest.mark.parametrize(
    "text",
    [
        pages(),
        pages("Die häufigsten Seiten,Klicks,Impressionen,CTR,Position", "1.234", '"9.999","1,5 %","2,5"'),
        pages("Pages les plus populaires,Clics,Impressions,CTR,Position", "1\u202f234"),
        pages("上位のページ,クリック数,表示回数,CTR,掲載順位", "1,234"),
        pages("Vinsælustu síður,Smellir,Birtingar,Smellihlutfall,Staða", "1 234"),
        pages("ص,ن,م,ت,و", "\u200f\u0661\u066c\u0662\u0663\u0664", "9,1\u066a,2"),
        pages("Top pages,Last 28 days Clicks,Previous 28 days Clicks", "1'234", "5"),
        pages("Síður,S 1/2/26,S 1/1/26,B1,B2,H1,H2,P1,P2", "1234.0", "5,9,9,1%,2%,3,4"),
        f"Bericht;https://example.com/\n\nSeite;Impressionen;Klicks\n;;\n{A};5;1.234\n{B};5;\n",
        f"# Export\nURL\tClick depth\tClicks\n{A}\t3\t1200\n{A}#part\t3\t34\n{A}\t3\t-\n{B}\t1\n",
    ],
)
@pytest.mark.parametrize("pack", [str, lambda text: zipped(OTHERS | {"x/ページ.CSV": text.encode("utf-16")})])
def test_an_export_in_any_language(site, text, pack):
    assert cost_of(site, pack(text)) == (1, 1234, "clicks")
    assert {url.partition("#")[0] for url in urls_in(site, pack(text))} == {A, B}


@pytest.mark.parametrize(
    ("data", "cost"),
    [
        (pages(clicks="12,34,567"), (1, 1_234_567, "clicks")),
        (pages(clicks="1.234.567,00"), (1, 1_234_567, "clicks")),
        (f"URL,Hits\n{A},7\n", (1, 7, "requests")),
        (f"URL,Status,Size,Depth,Links\n{A},200,1,2,3\n", (1, None, None)),
        (
            zipped({"Table.csv": f"URL,Last crawled\n{A},2026-01-01\n", "M.csv": f"K,V\nSitemap,{B}\n"}),
            (1, None, None),
        ),
        (zipped({"a.csv": f"Zeit,Adresse\n1,{A}\n2,{B}\n", "b.csv": "A,B\n1,2\n"}), (1, None, None)),
        (zipped({"sitemap.xml": sitemap([A, A, B])}, zipfile.ZIP_STORED), (1, None, None)),
    ],
    ids=range(7),
)
def test_what_a_list_counts(site, data, cost):
    assert cost_of(site, data) == cost


@pytest.mark.parametrize("clicks", ["1.2K", "1.5", "-3", "1,23", "9" * 5000])
def test_a_count_is_never_guessed_and_matters_only_for_costs(site, clicks):
    assert "list:2: " in (message := refusal(site, pages(clicks=clicks)))
    assert "is not a whole number of clicks" in message
    assert urls_in(site, pages(clicks=clicks)) == [A, B]


def encrypted(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


EXPORT = zipped(OTHERS | {"Pages.csv": pages()})
REFUSED = [
    (EXPORT[:-30], "damaged zip archive: its end is missing"),
    (
        zipped({"a.csv": pages()}, zipfile.ZIP_STORED).replace(b"1234", b"4321"),
        "damaged zip archive: Bad CRC",
    ),
    (encrypted(EXPORT), "is encrypted"),
    (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "is a workbook"),
    (zipped({}), "empty zip archive"),
    (zipped({"a.csv": pages()}, zipfile.ZIP_BZIP2), "not packed with Deflate"),
    (zipped({"a.zip": EXPORT}), "inside another archive"),
    (zipped({str(number): "" for number in range(201)}), "more than 200 files"),
    (zipped({"a.csv": "/a\n" * 2**20}), "more than 200 times its size"),
    (zipped({"a.csv": pages(), "b.csv": pages()}), '"a.csv" and "b.csv" in list all list URLs'),
    (zipped({"Pages.csv": ENGLISH, "Filter.csv": OTHERS["Filter.csv"]}), "no table with a column of URLs"),
    (zipped(OTHERS | {"Pages.csv": pages() * 9 + "b,1,1,1%,1"}), 'list/Pages.csv:28: "b" is not a path'),
    (zipped({"a.csv": pages(), "b.txt": A, "c.xml": ""}), '"a.csv", "b.txt" and "c.xml" in list'),
    (f"Von,Nach\n{A},{B}\n", 'the columns "Von" and "Nach" all hold URLs; name the URL column with --column'),
    (f"URL,URL\n{A},{B}\n", "rename all but one"),
    ("Page,Link\nHome,/\n", 'if "Page" has no URLs, name the URL column with --column'),
    ("Seite,Klicks\n/a,1\n", "--column"),
    (f"Adresse\n{A}\n", "--column"),
    (f"admin,1.5%\n{B},2\n", "needs a header row"),
    (f"example.com/admin,x\n{B},y\n", "needs a header row"),
    (OTHERS["Filter.csv"], "needs a header row"),
    ("URL\n", "holds no URL"),
    ("<rss>" + "<a>" * 200, "nested"),
    ("<feed xml:base='http://['><entry><link href='a'/>", "not a valid URL"),
]


@pytest.mark.parametrize(("data", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_refusals_name_the_cause(site, data, message):
    assert message in refusal(site, data)


@pytest.mark.parametrize(
    ("limit", "what"), [("LIMIT", "archive\n"), ("LARGEST_FILE", "archive once unpacked")]
)
def test_size_limits_of_a_zip(site, monkeypatch, limit, what):
    monkeypatch.setattr(archives, limit, 100)
    assert f"the limit for a zip {what}" in refusal(site, EXPORT)


def test_no_damage_to_a_zip_crashes_or_changes_the_count(site):
    rng = random.Random(3)
    whole = zipped({"Pages.csv": pages(), "Filter.csv": OTHERS["Filter.csv"]})
    for _ in range(300):
        data = bytearray(whole)
        data[rng.randrange(4, len(data))] = rng.randrange(256)
        site.write("list", data)
        result = site.run("diff", "old.txt", "robots.txt", "--urls=list")
        assert "1 URL with 1,234 clicks" in result.out or (result.code == 2 and "list" in result.err)


FEEDS = [
    f"""<rss xmlns:atom="a"><channel><link>https://example.com/</link><image><link>/logo</link></image>
    <item><atom:link href="/x"/><link>\n<![CDATA[{A}]]></link><guid>https://example.com/?p=1</guid></item>
    <item><guid>{B.replace("&", "&amp;")}</guid><comments>/c</comments></item>
    <item><link/><guid>tag:1</guid></item><item><guid isPermaLink="false">https://example.com/2</guid></item>
    </channel></rss>""",
    f"""<rdf:RDF xmlns:rdf="r"><channel><link>/</link></channel><item><link>{A}</link></item>
    <item><link><![CDATA[{B}]]></link></item></rdf:RDF>""",
    f"""<feed xml:base="https://example.com/x/"><link href="/"/>
    <entry><link rel="enclosure" href="/a.mp3"/><link href="{A}"/><source><link href="/s"/></source></entry>
    <entry xml:base="../"><id>/id</id><link rel="alternate" href="b?x=1&amp;y=2"/></entry></feed>""",
]


@pytest.mark.parametrize("feed", FEEDS, ids=["RSS 2", "RSS 1", "Atom"])
def test_a_feed_lists_the_pages_of_its_items(site, feed):
    assert urls_in(site, feed) == [A, B]


MOVES = f"Old_URL;Neu;URL\n{A};{B};/c\n"


def test_the_option_names_the_column(site):
    assert urls_in(site, MOVES) == ["/c"]
    assert urls_in(site, MOVES, "--column=old url") == [A]
    assert urls_in(
        site, zipped({"a.csv": MOVES + MOVES.partition("\n")[2], "b.csv": ""}), "--column=Neu"
    ) == [B, B]
    assert urls_in(site, "Adresse\n/a\n", "--column=Adresse") == ["/a"]
    assert 'no column is called "Alt"; there are "Old_URL", "Neu" and "URL"' in refusal(
        site, MOVES, "--column=Alt"
    )
    assert 'no header row has a column called "Alt"' in refusal(site, "Seite,Klicks\n/a,1\n", "--column=Alt")
    for command in ("diff old.txt robots.txt", "test robots.txt /"):
        assert "give one with --urls" in site.error(*command.split(), "--column=Neu")


@pytest.mark.parametrize("data", [f"{A}\n{B}\n", f"URL\n{A}\n{B}\n", sitemap([A, B]), EXPORT], ids=range(4))
def test_a_configs_column_leaves_other_lists_alone(site, data):
    site.write("robots-lint.toml", 'column = "Neu"\n')
    assert urls_in(site, data) == [A, B]


def test_two_expectations_read_two_columns_of_one_file(site):
    config = """column = "Neu"
    expect = [{ agent = "*", allowed-from = "moves.csv" }, { agent = "*", blocked-from = "moves.csv", column = "%s" }]
    """
    site.lay({"moves.csv": MOVES, "robots-lint.toml": config % "Old_URL"})
    assert site.run().code == 0
    assert "Disallow: /admin/" in site.run("generate", "--from-expectations").out
    site.write("robots-lint.toml", config % "URL")
    assert site.run().code == 1
    site.write("robots-lint.toml", '[[expect]]\nagent = "*"\nallowed = "/"\ncolumn = "Neu"\n')
    assert 'robots-lint.toml:4: "column" is for the files' in site.error()


@pytest.mark.parametrize("pack", [str, lambda text: zipped({"Pages.csv": text})])
def test_an_expectation_leaves_out_the_other_hosts_of_a_domain_property(site, pack):
    config = 'site = "https://%s"\nexpect = [{ agent = "*", allowed-from = "list" }]\n'
    site.write("list", pack(pages().replace("example.com/admin", "shop.example.com/admin")))
    site.write("robots-lint.toml", config % "example.com")
    result = site.run()
    assert result.code == 0
    assert 'note: list: left out 1 row for "shop.example.com", as the site is "example.com"' in result.out
    site.write("robots-lint.toml", config % "example.org")
    assert 'no URL on the site "example.org", only on "shop.example.com" and "example.com"' in site.error()


def request(url, status=200, agent="Googlebot/2.1", host=""):
    return f'{host}192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET {url} HTTP/1.1" {status} 5 "-" "{agent}"\n'


LOG = (
    request("/admin/1") * 3
    + request("/admin/2", 304, "bingbot/2.0")
    + request("/admin/gone", 404)
    + request("/admin/private", agent="Mozilla/5.0")
    + request("/")
)


@pytest.mark.parametrize(
    "save",
    [
        str,
        lambda log: log.encode("utf-16"),
        lambda log: gzip.compress(log.encode()),
        lambda log: zipped({"a": log}),
    ],
)
def test_a_log_lists_once_each_url_that_crawlers_fetched(site, save):
    assert urls_in(site, save(LOG)) == ["/admin/1", "/admin/2", "/"]
    assert cost_of(site, save(LOG)) == (2, 4, "requests")
    site.write("robots-lint.toml", 'expect = [{ agent = "*", allowed-from = "list" }]')
    assert "2 of 3 URLs are blocked" in site.run().out


def test_a_logs_other_hosts_are_skipped(site):
    log = request("/a", host="example.com:80 ") + request("/admin", host="other.example:443 ")
    hostile = {"method": "GET", "host": "a b", "uri": "/x", "headers": {"User-Agent": ["GPTBot"]}}
    log += json.dumps({"ts": 1, "status": 200, "request": hostile})
    site.write(
        "robots-lint.toml", 'site = "http://example.com"\nexpect = [{ agent = "*", allowed-from = "list" }]'
    )
    assert urls_in(site, log) == ["/a"]
    result = site.run("--format=json")
    assert (result.code, "site-mismatch" in result.out) == (0, False)
    assert result.json["notes"] == ['list: left out 1 row for "other.example", as the site is "example.com"']


def test_a_log_has_no_size_limit_but_in_a_pipe(site, monkeypatch):
    monkeypatch.setattr(reading, "LIMIT", 100)
    assert cost_of(site, LOG) == (2, 4, "requests")
    assert "name the log's file" in site.error("test", "robots.txt", "--urls=-", stdin=LOG)


def test_logs_that_list_nothing(site):
    assert "no crawler fetched a URL with success" in refusal(site, request("/a", 500))
    assert "has no user agent" in refusal(site, LOG.replace(' "-" "', "\n#"))


def test_a_list_that_quotes_a_log_is_still_a_list(site):
    assert urls_in(site, "URL\tLine\n/b\t" + request("/a")) == ["/b"]
