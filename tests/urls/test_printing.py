import pytest

from robots_lint.protocol.urls import without_values


@pytest.mark.parametrize(
    "url, printed",
    [
        ("/a", "/a"),
        ("/a?", "/a?"),
        ("/@ann/a?token=abc&mail=ann@example.com&print", "/@ann/a?token=...&mail=...&print"),
        ("/a?f%5B0%5D=x&next=/b?c=d", "/a?f%5B0%5D=...&next=..."),
        ("/a?ann@example.com&9f8e7d6c&ann%40example.com=1", "/a?...&...&..."),
        ("/a;jsessionid=9F8E/b#access_token=abc", "/a;jsessionid=.../b"),
        ("https://ann:p@ss@example.com/a?k=v", "https://example.com/a?k=..."),
    ],
)
def test_a_printed_url_has_names_and_no_values(url, printed):
    assert without_values(url) == printed
    assert without_values(printed) == printed
