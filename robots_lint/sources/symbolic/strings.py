"""`Run.replace` as a function."""

import re

from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import Text


def replace(text: Text, pattern: re.Pattern[bytes], new: Text, run: Run, most: int | None = None) -> Text:
    return run.replace(text, pattern, new, most)
