- id: robots-lint
  name: robots-lint
  description: Lint robots.txt files and check the expectations in robots-lint.toml
  language: python
  entry: robots-lint check --pre-commit
  # Git tells the command what changed. These names only let `exclude` and --all-files work, and they are
  # few because pre-commit splits a long list over several runs.
  files: '(?i)(^|/)([^/]*robots[^/]*(/[^/]+\.[cm]?[jt]sx?)?|rob[a-z]*\.txt[^/]*|next-sitemap[^/]*|pyproject\.toml)$'
  types: []
  types_or: [file, symlink]
  # A commit that only deletes a robots.txt passes no file.
  always_run: true
  require_serial: true
  # Without this, warnings would vanish. A clean run prints nothing.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
