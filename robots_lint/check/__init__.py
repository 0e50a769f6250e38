"""One run of `check`: lint, evaluate, fix and compare, and the report."""
