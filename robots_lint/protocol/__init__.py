"""How crawlers read robots.txt: lines, groups, patterns, URLs and the matcher."""
