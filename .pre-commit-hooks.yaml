- id: robots-lint
  name: robots-lint
  description: Lint robots.txt files and check the expectations in robots-lint.toml
  language: python
  entry: robots-lint check --pre-commit
  # A config may name a file of any name, so the command gets them all and picks its own.
  types: []
  types_or: [file, symlink]
  # A commit that only deletes a robots.txt passes no file.
  always_run: true
  require_serial: true
  # Without this, warnings would vanish. A clean run prints nothing.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
