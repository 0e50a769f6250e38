"""Looking into a site's folder. What cannot be read is no evidence, and never an error."""

import json
import os
from importlib import import_module
from typing import NamedTuple

from robots_lint.errors import InputError
from robots_lint.files.decoding import to_text
from robots_lint.files.snapshot import MIB, Snapshot


class Folder(NamedTuple):
    snapshot: Snapshot
    root: str  # nothing outside it is read
    path: str

    def locate(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.path, name))

    def has(self, name: str) -> bool:
        return self.snapshot.kind(self.locate(name)) is not None and (
            self.has_file(name) or self.has_folder(name)
        )

    def has_file(self, name: str) -> bool:
        return self.snapshot.is_file(self.locate(name))

    def has_folder(self, name: str) -> bool:
        return self.snapshot.is_own_folder(self.locate(name))

    def names(self, folder: str = "") -> list[str]:
        return sorted(self.snapshot.names(self.snapshot.resolve(self.locate(folder))))

    def first(self, stems: tuple[str, ...], endings: tuple[str, ...] = ("",)) -> str:
        """The name of the first file that exists; empty for none."""
        return next(
            (
                stem + ending
                for stem in stems
                for ending in endings
                if self.has(stem + ending) and self.has_file(stem + ending)
            ),
            "",
        )

    def text(self, name: str) -> str:
        try:
            self.snapshot.confine(self.locate(name), self.root)
            return (
                to_text(self.snapshot.read(self.locate(name), MIB, "a config"), name)
                if name and self.has_file(name)
                else ""
            )
        except InputError:
            return ""

    def data(self, name: str) -> object:
        return parse_data(self.text(name), name.rpartition(".")[2])


def parse_data(text: str, ending: str) -> object:
    """JSON, TOML or YAML; None if it is none of them."""
    if not text.strip():
        return {}
    try:
        if ending == "json":
            return json.loads(text)
        if ending == "toml":
            return import_module("tomli").loads(text)
        yaml = import_module("yaml")
        try:
            return yaml.safe_load(text)
        except yaml.YAMLError:
            return None
    except (ValueError, RecursionError):
        return None


def as_table(value: object) -> dict[str, object]:
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else {}
