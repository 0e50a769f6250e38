import gzip

import pytest

from robots_lint.reporters import console
from robots_lint.urls import reading
from tests.support import CLOSED_ADMIN, sitemap

A, B = "https://example.com/admin/é,1", "https://example.com/b?x=1&y=*"


def index(*names):
    return sitemap([f"https://example.com/{name}" for name in names], "sitemapindex", "sitemap")


@pytest.fixture
def site(project):
    project.write("robots.txt", CLOSED_ADMIN)
    project.write("robots-lint.toml", '[[expect]]\nagent = "@search"\nallowed-from = "list"\n')
    return project


def urls_in(site):
    result = site.run("test", "robots.txt", "--urls=list", "--format=json")
    assert result.code != 2, result.err
    return [entry["url"] for entry in result.json["results"]]


FORMS = [
    f"{A}\n{B}",
    f"# pages\n\n  {A}  \n\n{B}\n\n",
    f'URL\n"{A}"\n{B}\n',
    f'Title,Address\n"two\nlines","{A}"\n,\nb,{B}\n',
    f"Pages\n\nPage;Clicks\n{A};1,5\n;\n{B};2\nTotal;3,5\n",
    f"Export for https://example.com/;;\nsep=;\nTop pages;Clicks;\n{A};1;\n{B};2;\n",
    f"https://example.com/\nURL;Clicks\n{A};1\n(not set);2\n{B};3\n",
    f"Pages\nSite;https://example.com/\n\nURL;Clicks\n{A};1\n{B};3\n",
    f'URL\tTitle\n{A}\t"Best" TVs\n{B}\tb\n',
    f"URL\n{A}\n{B}\nTotal\n",
    f'Title,URL\n"# 1 seller","{A}"\n# a comment, and no row\n# 2,{B}\n',
    f"# important, pages\n{A}\n{B}\n",
    f"#;URL\n1;{A}\n2;{B}\n",
    f"Page\tURL\n1\t{A}\n2\t{B}\n",
    sitemap([A, B]),
    "\n\n" + sitemap([f"\n {A}\n", B]),
    sitemap([A, B]).replace(
        "</url>",
        '<image:image><image:loc>/admin.png</image:loc></image:image><xhtml:link href="/admin"/></url>',
    ),
    f"<s:urlset xmlns:s='x'><s:url><s:loc>{A}</s:loc></s:url><s:url><s:loc><![CDATA[{B}]]></s:loc></s:url></s:urlset>",
]


@pytest.mark.parametrize("text", FORMS)
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("utf-32"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_lists_as_people_save_them(site, text, save):
    site.write("list", save(text))
    assert urls_in(site) == [A, B]


def test_legacy_encodings_outside_the_urls_or_declared(site):
    site.write("list", "Title,URL\nCafé,/a\n".encode("cp1252"))
    assert urls_in(site) == ["/a"]
    site.write("list", sitemap([A]).replace("UTF-8", "ISO-8859-1").encode("latin-1"))
    assert urls_in(site) == [A]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "holds no URL"),
        ("URL,Clicks\n", "holds no URL"),
        (sitemap([]), "holds no URL"),
        ("/a\nadmin/x\n", 'list:2: "admin/x" is not a path or an absolute URL'),
        ("Link,Clicks\n/a,1\n", "needs a header row"),
        ("/a,1\n/b,2\n", "needs a header row"),
        ("/a|1\n/b|2\n", "needs a header row"),
        ("/a 200\n/b 200\n", "needs a header row"),
        ("/a,12\n", "needs a header row"),
        ("/a # note\n/b\n", "has a comment"),
        ("/a /b\n", "several URLs"),
        ("URL,Page\n/a,/b\n", "all hold URLs"),
        ("URL,Clicks\n/a,b,1\n", "more cells"),
        ('URL,Title\n/a,"open\n/admin,x\n', "invalid CSV"),
        ('URL\tTitle\n/\t"Home\n/admin\tTV 32"\n', "list:3: a quoted cell runs over other rows"),
        ('Title,URL\n"Home,/admin\nTV 32",/\n', "runs over other rows"),
        ("https://example.com/blog,https://example.com/admin\n", "several URLs"),
        ("/\n/blog;/admin\n", "several URLs"),
        ("Title,URL\n/a\n", "ends before the column"),
        ("/a".encode("utf-16") + b"\0", "not valid UTF-16"),
        (b"<urlset><url><loc>/caf\xe9</loc></url></urlset>", "save it as UTF-8"),
        ("<urlset><sitemap/></urlset>", "where <url> belongs"),
        ("<urlset>" + "<a>" * 200, "nested"),
        (b"/caf\xe9\n", "not UTF-8"),
        (b"PK\x03\x04", "damaged zip"),
        (b"\xd0\xcf\x11\xe0", "save the sheet as CSV"),
        (gzip.compress(b"/a\n" * 99, mtime=0)[:-9], "damaged gzip"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><urlset/>', "DTD"),
        ("<!DOCTYPE html><html>", "HTML page"),
        ("<opml/>", "root element"),
        ("<rss/>", "holds no URL"),
        ("<urlset><url></url></urlset>", "has no <loc>"),
        (sitemap(["/a"])[:-12], "invalid XML"),
        (index("gone.xml"), 'gone.xml" is missing'),
        (index("list"), "leads back"),
        pytest.param("/" + "a" * 3 * 2**20, "1 MiB", id="long line"),
        pytest.param("<urlset a='" + "a" * 3 * 2**20, "1 MiB", id="long tag"),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused(site, data, message):
    site.write("list", data)
    assert message in site.error()


def test_indexes(site):
    site.write("list", index("maps/one.xml", "deep/path/two.xml"))
    site.write("maps/one.xml", sitemap(["/1"]))
    site.write("two.xml.gz", gzip.compress(index("three.xml").encode()))
    site.write("three.xml", index("four.xml"))
    site.write("four.xml", sitemap(["/4"]))
    assert urls_in(site) == ["/1", "/4"]
    site.write("four.xml", index("maps/one.xml"))
    assert "more than 3 deep" in site.error()


def test_no_child_is_skipped(site):
    site.write("list", index("one.xml", "blog/one.xml"))
    site.write("one.xml", sitemap(["/1"]))
    assert 'blog/one.xml" is missing' in site.error()
    site.write("blog/one.xml", "")
    assert "blog/one.xml is empty" in site.error()


def test_joiners_belong_in_some_urls(site):
    site.write("list", "/\u0645\u06cc\u200c\u0631\n")
    assert urls_in(site) == ["/\u0645\u06cc\u200c\u0631"]


def test_the_size_limit_counts_unpacked_bytes(site, monkeypatch):
    monkeypatch.setattr(reading, "LIMIT", 2**20)
    site.write("list", gzip.compress(b"/a\n" * 2**19))
    assert "larger than 1 MiB" in site.error()


def test_one_finding_for_each_rule_with_a_count(site):
    urls = [f"https://example.com/{'admin' if n % 100 == 0 else 'page'}/{n}" for n in range(50_000)]
    site.write("list", gzip.compress(sitemap(urls).encode()))
    result = site.run("--format=json")
    (finding,) = result.json["findings"]
    assert (finding["line"], result.err, len(result.json["expectations"])) == (2, "", 10)
    assert "500 of 50,000 URLs are blocked" in finding["message"]
    assert "such as /admin/0, /admin/100 and /admin/200" in finding["message"]


def test_except_site_and_blocked_from(site):
    site.write("list", "/admin\nhttps://other.com/b\n")
    table = '[[expect]]\nagent = "*"\nblocked-from = "list"\n'
    for text, code in ((table, 1), (table + 'except = "/b"', 0), (table + 'except = "/*"', 2)):
        site.write("robots-lint.toml", text)
        assert site.run().code == code
    site.write("robots-lint.toml", 'site = "https://example.com"\n' + table)
    assert "list:2:" in site.error()


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_on_a_terminal_and_only_there(site, monkeypatch, terminal):
    monkeypatch.setattr(console, "_PROGRESS_AFTER_SECONDS", -1)
    monkeypatch.setattr(console, "is_terminal", lambda stream: terminal)
    site.write("list", "/a\n" * 20_001)
    assert site.run().err == "\r\x1b[Kchecking list: 20,000 URLs\r\x1b[K" * terminal
