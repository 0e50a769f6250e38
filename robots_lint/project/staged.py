"""What the pre-commit hook checks: the project as the commit has it, as far as the commit touches it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from robots_lint._typing import TYPE_CHECKING
from robots_lint.errors import InputError
from robots_lint.expectations.claims import Origin
from robots_lint.project import files
from robots_lint.project.discovery import Missing, Selection
from robots_lint.project.git import Git
from robots_lint.project.workspace import CONFIG_NAMES, Workspace, git_root, left_with_its_config
from robots_lint.protocol.content import has_agent_line
from robots_lint.protocol.names import ROBOTS_TXT, is_misnamed, may_be_robots

if TYPE_CHECKING:
    from robots_lint.project.config import Config


class StagedSelection(Selection):
    """Only the files that pre-commit passes are linted, which honours its `exclude`.

    Git says what else changed, since pre-commit passes no deleted or excluded file.
    """

    def __init__(self, workspace: Workspace, passed: Sequence[str], expects_of_all: bool) -> None:
        super().__init__(workspace)
        root = git_root(workspace.cwd)
        if root is None:
            raise InputError("--pre-commit needs a git repository")
        self._git = Git(root)
        start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
        span = f"{start}...{end}" if start and end else None
        self._before = start if start and end else "HEAD"
        self._passed = set(map(files.locate, passed))
        self._deleted = set(self._git.changed(span, deleted=True))
        self._touched = self._passed | set(self._git.changed(span))
        self._index = set(self._git.files(root, untracked=False))
        self._gone = self._deleted - self._index
        # A link to a folder can swap any file below it.
        self._relinked = any(os.path.islink(path) and os.path.isdir(path) for path in self._touched)
        # A change to a link's target is a change to the link.
        for path in self._index:
            if may_be_robots(os.path.basename(path)) and os.path.islink(path):
                for changed in (self._touched, self._passed):
                    if os.path.realpath(path) in changed:
                        changed.add(path)
        self._expects_of_all = expects_of_all  # the hook's args hold an --expect
        self._triggered: dict[Config, bool] = {}
        self.scan(root, whole_config=True)
        # The hook's own args can name built output.
        for path in self._passed - self._index:
            if may_be_robots(os.path.basename(path)):
                workspace.confine_named(path)
                self._add_named(path)
        self._report_deletions()
        self._report_lost_lists()

    def active(self, configs: list[Config]) -> list[Config]:
        for config in configs:
            if config not in self._triggered:
                self._triggered[config] = self._is_triggered(config)
        return [config for config in configs if self._triggered[config]]

    def _is_triggered(self, config: Config) -> bool:
        named, lists = config.named, config.url_lists
        exact = {config.path, *lists, *(glob.base for glob in named)}
        if self._relinked or not self._touched.isdisjoint(exact | set(map(os.path.realpath, exact))):
            return True
        index_folders = [os.path.dirname(path) for path in lists if path.endswith((".xml", ".gz"))]
        for path in self._touched:
            name = os.path.basename(path)
            if may_be_robots(name) or (name in CONFIG_NAMES and path in self._deleted):
                near = files.is_within(path, config.folder) or config is self.workspace.only
                if any(glob.matches(path) for glob in named) or (
                    near and not any(glob.matches(path) for glob in config.exclude)
                ):
                    return True
            if any(glob.names(path) for glob in named):
                return True
            # It may be a child of a sitemap index.
            if name.endswith((".xml", ".gz", ".txt")) and any(
                files.is_within(path, folder) for folder in index_folders
            ):
                return True
        return False

    def is_present(self, path: str) -> bool:
        if not os.path.lexists(path) or path in self._gone or os.path.realpath(path) in self._gone:
            return False
        # Built output is never committed, so the copy on disk is the one to check.
        return path in self._index or path in self._passed or self._is_named_and_ignored(path)

    def _is_named_and_ignored(self, path: str) -> bool:
        named = any(glob.matches(path) for config in self.configs for glob in config.named)
        return named and self._git.ignores(path)

    def is_wanted(self, path: str) -> bool:
        active = self.active(list(self.configs))
        if path in self._touched or any(glob.matches(path) for config in active for glob in config.named):
            return True
        hook_changed = os.path.join(self._git.root, ".pre-commit-config.yaml") in self._touched
        return self.workspace.governing(path) in active or (self._expects_of_all and hook_changed)

    def is_linted(self, path: str) -> bool:
        # pre-commit never passes built output, which is here because its config is concerned.
        return path in self._passed or path not in self._index

    def advice(self, path: str | None) -> str:
        if path and os.path.isfile(path):
            return f"the file is on disk but not in this commit; run `git add {files.shown(path)}`"
        if path and self._git.ignores(path):
            return "build the file first; git ignores it, so the copy on disk is checked"
        return "restore the file and `git add` it, or name where it is now under `files`"

    def _report_deletions(self) -> None:
        """Another file that the expectation covers must not hide the loss of this one."""
        reported = {str(missing.origin) for missing in self.missing}
        for path in sorted(self._gone):
            if not self.was_robots(path) or left_with_its_config(path, self._deleted):
                continue
            named = [glob for config in self.configs for glob in config.named if glob.matches(path)]
            origins = [origin for expectation in self.covering(path) if (origin := expectation.origin)]
            if self._expects_of_all:
                origins.append(Origin(files.shown(path), lambda: 1))
            if origins and reported.isdisjoint(map(str, [*origins, *(glob.origin for glob in named)])):
                self.missing.append(
                    Missing(
                        origins[0],
                        f"this commit moves or removes {files.shown(path)}, which an expectation covers",
                        "restore it; if this is meant, commit once with SKIP=robots-lint",
                    )
                )

    def _report_lost_lists(self) -> None:
        """A URL list that is only on this disk would pass here and fail in every clone."""
        for config in self.active(list(self.configs)):
            for claim in config.list_claims:
                path = claim.url_list
                if (
                    claim.origin
                    and os.path.isfile(path)
                    and path not in self._index
                    and not self._git.ignores(path)
                ):
                    message = f"the URL list {files.shown(path)} is not in this commit"
                    self.missing.append(Missing(claim.origin, message, self.advice(path)))

    def was_robots(self, path: str) -> bool:
        name = os.path.basename(path)
        if path not in self._touched or is_misnamed(name) or not may_be_robots(name):
            return False
        return name == ROBOTS_TXT or has_agent_line(self._git.read(self._before, path) or b"")
