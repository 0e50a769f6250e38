"""A source is a file that becomes /robots.txt. Its variants are the texts that it can become."""

from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.protocol.lines import Positions
from robots_lint.protocol.robots import RobotsFile

PLAIN = "plain"
TEMPLATE = "template"

CHECK_THE_BUILD = (
    "check the built file instead; if this text is served as it stands, set templates = false in the config"
)


class Region(NamedTuple):
    """Lines and columns count from 1, columns in characters; `end_column` is one past the end."""

    line: int
    column: int
    end_line: int
    end_column: int


class Doubt(NamedTuple):
    """Why a variant's rules are not known."""

    span: tuple[int, int]  # in the source
    reason: str
    advice: str


class Variant(NamedTuple):
    robots: RobotsFile
    positions: Positions  # of the source
    doubt: Doubt | None = None

    def region(self, span: tuple[int, int]) -> Region:
        """Where bytes of this variant's text stand in the source."""
        return region_of(self.positions, span)


class Source(NamedTuple):
    path: str
    label: str  # how output names it
    kind: str
    data: bytes
    positions: Positions
    variants: tuple[Variant, ...]
    real_path: str = ""  # the same for links to one file
    inputs: frozenset[str] = frozenset()  # the files that were read to make it
    unwritable: str = ""  # why a fix may not be written to it

    @property
    def texts(self) -> list[bytes]:
        return [variant.robots.data for variant in self.variants]

    def decided(self, at: str = "") -> Variant:
        """The variant whose verdicts a command asks for."""
        (variant,) = self.variants
        if variant.doubt:
            raise InputError(
                f"{self.label}{at} has no verdicts, as {variant.doubt.reason}; {variant.doubt.advice}"
            )
        return variant


def region_of(positions: Positions, span: tuple[int, int]) -> Region:
    return Region(*positions.place_of(span[0]), *positions.place_of(span[1]))
