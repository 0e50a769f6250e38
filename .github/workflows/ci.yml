name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          # The last is the default, and Google's parser has a wheel for it.
          python-version: |
            3.13
            3.10
      - run: .ci/run

  action:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: The example passes
        uses: ./
      - name: A false claim fails
        id: broken
        uses: ./
        continue-on-error: true
        with:
          working-directory: example
          args: --expect "/admin must be allowed for Googlebot"
          base: HEAD
      - shell: bash
        env:
          RESULT: ${{ steps.broken.outcome }} ${{ steps.broken.outputs.errors }} ${{ steps.broken.outputs.changed }}
        run: test "$RESULT" = "failure 1 false"
