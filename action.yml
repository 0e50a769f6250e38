name: robots-lint
description: Lint robots.txt files, prove expectations, and show what a pull request changes for crawlers
branding:
  icon: shield
  color: blue

inputs:
  paths:
    description: Files or folders to check, one per line. By default, all that git tracks.
    default: ""
  config:
    description: Use only this config.
    default: ""
  expect:
    description: More expectations, one sentence per line.
    default: ""
  fail-on:
    description: The lowest level that fails the step (error, warning, notice or never). By default, the config's, else error.
    default: ""
  working-directory:
    description: The folder to run in. The other paths are relative to it.
    default: "."
  base:
    description: The commit to compare with. By default, the base of the pull request, push or merge queue; empty for no comparison.
    default: auto
  site-dir:
    description: The folder of the built site, to check robots.txt against its pages. Build it in an earlier step.
    default: ""
  url:
    description: The address of a running site, to check what crawlers get from it. Start or deploy it in an earlier step. An empty one is an error.
    default: none
  environment:
    description: Which environment that site is (production, staging or one of the config's). By default, production.
    default: ""
  pages:
    description: The most pages to read from it; 0 checks only robots.txt. By default, 50.
    default: ""
  wait:
    description: How many seconds to wait for it to start.
    default: ""
  headers:
    description: "Headers to send to it, one `NAME: VALUE` per line. Take a secret from `secrets`, so that the runner masks it."
    default: ""
  new-only:
    description: true counts the lint findings that the base has too, and does not show them.
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ""
  args:
    description: More options of `robots-lint check`, quoted as in a shell. Nothing in them is expanded or run.
    default: ""
  python:
    description: A Python 3.10+ interpreter to use. By default, one is set up without changing the job's.
    default: ""

outputs:
  errors:
    description: The number of errors.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.check.outputs.warnings }}
  changed:
    description: Whether anything changes for crawlers since the base (true or false); unknown if there was no comparison, or it failed.
    value: ${{ steps.check.outputs.changed }}

runs:
  using: composite
  steps:
    - id: python
      if: inputs.python == ''
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      # The next step fails in its place, and sets the outputs.
      continue-on-error: true
      with:
        python-version: "3.10 - 3.14"
        update-environment: false

    - id: check
      name: Check robots.txt
      shell: bash
      env:
        SETUP_PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PYTHON: ${{ inputs.python }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_EXPECT: ${{ inputs.expect }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SITE_DIR: ${{ inputs.site-dir }}
        INPUT_URL: ${{ inputs.url }}
        INPUT_ENVIRONMENT: ${{ inputs.environment }}
        INPUT_PAGES: ${{ inputs.pages }}
        INPUT_WAIT: ${{ inputs.wait }}
        INPUT_HEADERS: ${{ inputs.headers }}
        INPUT_NEW_ONLY: ${{ inputs.new-only }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        # A later step must not take a failure for a pass. A check that ends replaces these.
        printf 'errors=1\nwarnings=0\nchanged=unknown\n' >> "$GITHUB_OUTPUT"
        fail() {
          echo "::error title=robots-lint::$1"
          printf '## robots-lint\n\n**Could not run**: %s\n' "$1" >> "$GITHUB_STEP_SUMMARY"
          exit 2
        }

        interpreter="${INPUT_PYTHON:-$SETUP_PYTHON}"
        [ -n "$interpreter" ] || fail "cannot set up Python; name an interpreter with the python input"
        if [ -z "$INPUT_PYTHON" ]; then
          # Outside GitHub's own images, this Python finds its library only so.
          libraries="$(dirname "$(dirname "$SETUP_PYTHON")")/lib"
          export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi

        # A job installs once for each version of the Action and each interpreter.
        key="$(echo "$GITHUB_ACTION_PATH $interpreter" | cksum)"
        venv="$RUNNER_TEMP/robots-lint-${key%% *}"
        venv_python() {
          local python="$venv/bin/python"
          [ -e "$python" ] || python="$venv/Scripts/python.exe"
          # -I keeps a venv.py or pip.py of the repository from being run.
          "$python" -I "$@"
        }
        pip_install() { venv_python -m pip install --quiet --disable-pip-version-check --no-deps "$@"; }
        if [ ! -e "$venv/installed" ]; then
          "$interpreter" -I -m venv --clear "$venv" &&
            pip_install --requirement "$GITHUB_ACTION_PATH/action-requirements.txt" &&
            pip_install --no-build-isolation "$GITHUB_ACTION_PATH" ||
            fail "cannot install robots-lint, which needs Python 3.10 or newer and pip's index; the log has the cause"
          touch "$venv/installed"
        fi

        venv_python -m robots_lint.action
