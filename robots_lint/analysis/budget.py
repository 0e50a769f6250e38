"""A cap on work, counted in steps so that every machine gives the same answer."""

from __future__ import annotations


class Undecided(Exception):
    """The budget ran out before an answer was found."""


class Budget:
    __slots__ = ("left", "whole")

    def __init__(self, steps: int, whole: Budget | None = None) -> None:
        self.left = steps
        self.whole = whole

    def share(self, steps: int) -> Budget:
        """A part for one question, so that a hard one leaves room for the others."""
        return Budget(steps, self)

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.whole:
            self.whole.spend(steps)
        if self.left < 0:
            raise Undecided
