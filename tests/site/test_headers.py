import pytest

from robots_lint.files.disk import Disk
from robots_lint.site.headers import says_noindex
from robots_lint.site.hosts import HostSettings
from robots_lint.site.model import Site


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("NoIndex,follow", True),
        ("none", True),
        ("nofollow noindex", True),
        ("googlebot: nofollow, noindex", True),
        ("bingbot: nofollow, googlebot: noindex", True),
        ("unavailable_after: Friday, 25 Jun 2030 15:00:00 PST, noindex", True),
        ("noindex max-snippet:0", True),
        ("index, max-image-preview: none", False),
        ("bingbot: nofollow, noindex", False),
        ("noimageindex", False),
        (":", False),
    ],
)
def test_directives(value, expected):
    assert says_noindex(value) == expected


HEADERS = """# Previews
  X-Robots-Tag: noindex
https://:project.pages.dev/*
  X-Robots-Tag: noindex
https://example.com/own
  x-robots-tag:none
/drafts/*
  Cache-Control: none
  # X-Robots-Tag: all
  X-Robots-Tag: noindex
/drafts/open/*
  ! X-Robots-Tag
/users/:name/edit
  X-Robots-Tag: noindex
*.pdf
  X-Robots-Tag: noindex
"""


def test_blocks(project):
    project.write("_headers", HEADERS)
    site = HostSettings(Disk(), Site(["https://example.com"])).read(".", ".")
    hidden = ["/own", "/drafts/", "/drafts/a/b", "/users/ann/edit", "/a/b.pdf"]
    others = ["/", "/own/a", "/drafts/open/a", "/users/ann/x/edit", "/users//edit"]
    assert [path for path in hidden + others if site.noindex_of(path)] == hidden
