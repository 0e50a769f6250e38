"""One run, from a snapshot to a report: what to check, checking it, fixing it and comparing it."""
