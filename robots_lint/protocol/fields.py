"""Which field a name was meant to be."""

from functools import lru_cache

from robots_lint.protocol.lines import FIELDS
from robots_lint.text import decode, within_edits

INDEXING_FIELDS = (b"noindex", b"nofollow", b"noarchive")

# How far off a name may be. Short ones such as Host are one letter away from ordinary words.
_EDITS = {"User-agent": 2, "Disallow": 2, "Allow": 1, "Sitemap": 1, "Crawl-delay": 2, "Clean-param": 2}
_EDITS |= {"Content-Signal": 1, "Content-Usage": 1, "License": 1, "Request-rate": 1, "Visit-time": 1}


def _letters(name: str) -> str:
    return "".join(char for char in name.lower() if char.isalpha())


@lru_cache(maxsize=256)
def intended_field(name: bytes) -> str | None:
    if name.lower() in FIELDS:
        return FIELDS[name.lower()]
    if len(name) > 40:
        return None
    letters = _letters(decode(name))
    for edits in (0, 1, 2):
        for field, most in _EDITS.items():
            if edits <= most and within_edits(letters, _letters(field), edits):
                return field
    return None
