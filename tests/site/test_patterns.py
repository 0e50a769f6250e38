import pytest

from robots_lint.site.model import MOST_ROUTES, OpenRoute, Site
from robots_lint.site.patterns import file_pattern, host_pattern, source_pattern

PATHS = ["/", "/a", "/a/b", "/a/b/c", "/ab", "/b/a", "/a.xml"]


@pytest.mark.parametrize(
    ("pattern", "matched", "is_exact"),
    [
        (host_pattern("/a/*"), "/a/b /a/b/c", True),
        (host_pattern("/:name/a"), "/b/a", True),
        (source_pattern("/:path*"), " ".join(PATHS), True),
        (source_pattern("/:all(.*)"), " ".join(PATHS), True),
        (source_pattern("/a/:path*"), "/a /a/b /a/b/c", True),
        (source_pattern("/a/:path+"), "/a/b /a/b/c", True),
        (source_pattern("/a/:name?"), "/a /a/b", True),
        (source_pattern(r"/:name\.xml"), "/a.xml", True),
        (source_pattern("/a/:id([b-d])"), "/a/b", True),
        (source_pattern("/((?!a/).*)"), "/ /a /ab /b/a /a.xml", True),
        (source_pattern("/a{/b}?"), "/a /a/b", True),
        (source_pattern("/b/:id((?<!x).)"), "/b/a", False),
        (source_pattern("/a/("), " ".join(PATHS), False),
        (file_pattern("/a/[slug]"), "/a/b", True),
        (file_pattern("/[name].xml"), "/a.xml", True),
        (file_pattern("/a/[...path]"), "/a/b /a/b/c", True),
        (file_pattern("/a/[[...path]]"), "/a /a/b /a/b/c", True),
        (file_pattern("/[[lang]]/a"), "/a /b/a", True),
        (file_pattern("/a" + "/[[x]]" * 100), "/a /a/b /a/b/c /ab /a.xml", False),
    ],
)
def test_patterns(pattern, matched, is_exact):
    assert (list(filter(pattern.matches, PATHS)), pattern.is_exact) == (matched.split(), is_exact)


def test_past_the_limit_of_routes_any_url_may_exist():
    routes = [OpenRoute(host_pattern(f"/{number}/*")) for number in range(MOST_ROUTES + 1)]
    site = Site(is_complete=True)
    assert (site.with_routes(routes[1:]).is_gone("/a"), site.with_routes(routes).is_gone("/a")) == (
        True,
        False,
    )
