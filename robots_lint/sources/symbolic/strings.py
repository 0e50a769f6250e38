"""String operations that keep each byte's place in the source."""

import re
from itertools import islice

from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import Text


def split(text: Text, separator: re.Pattern[bytes], run: Run, most: int | None = None) -> list[Text]:
    parts, position = [], 0
    for match in islice(separator.finditer(text.data), most):
        run.budget.spend(2)
        parts.append(text.cut(position, match.start()))
        position = match.end()
    return [*parts, text.cut(position, len(text.data))]


def replace(text: Text, pattern: re.Pattern[bytes], new: Text, run: Run, most: int | None = None) -> Text:
    parts = split(text, pattern, run, most)
    texts = parts[:1]
    for part in parts[1:]:
        texts += [new, part]
    return run.join(texts, text.span)
