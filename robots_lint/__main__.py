from robots_lint.cli import run

run()
