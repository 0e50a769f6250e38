"""What the deploy sets and copies. Each site is closed unless its switch has the value that opens it."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from robots_lint.files.disk import checkout
from robots_lint.sources.deploy.deployments import build_commands, run_time_variable
from robots_lint.sources.frameworks.detection import site_of
from robots_lint.sources.source import Setup
from tests.support import CLOSED, CLOSED_ADMIN, ROOT

OPEN, SHUT, UNKNOWN = "open", "closed", "undecided"
WORKFLOW = ".github/workflows/site.yml"
BUILD, UPLOAD = {"run": "npm run build"}, {"run": "rsync -a out/ me@example.com:site/"}
MAIN = {"push": {"branches": ["main"]}}
LIVE = "process.env.APP_ENV === 'production'"
FLAG = "process.env.INDEX === 'yes'"


def package(dependency="next", build="next build", **scripts):
    scripts = {"build": build} | {name.replace("_", ":"): script for name, script in scripts.items()}
    return {
        "package.json": json.dumps({"name": "@a/web", "dependencies": {dependency: "*"}, "scripts": scripts})
    }


def next_site(condition=FLAG, before="", **scripts):
    code = f"{before}\nexport default () => ({{ rules: {{ disallow: {condition} ? '/admin' : '/' }} }})"
    return package(**scripts) | {"app/robots.ts": code}


def next_env(value):
    return {"next.config.js": f"module.exports = {{ env: {{ APP_ENV: {value} }} }}"}


def vite_app(**scripts):
    return package("vite", "vite build", **scripts) | {
        "vite.config.js": "export default {}",
        "index.html": "",
    }


def kit_site(condition, before="export const prerender = true", build="vite build"):
    text = f"`User-agent: *\\nDisallow: ${{{condition} ? '/admin' : '/'}}`"
    code = f"{before}\nexport const GET = () => new Response({text})"
    return package("@sveltejs/kit", build) | {"src/routes/robots.txt/+server.js": code}


def hugo_site(condition="hugo.IsProduction"):
    template = f"User-agent: *\nDisallow: /{{{{ if {condition} }}}}admin{{{{ end }}}}\n"
    return {"hugo.toml": "enableRobotsTXT = true", "layouts/robots.txt": template}


JEKYLL = {
    "_config.yml": "title: A",
    "Gemfile": "gem 'jekyll'",
    "robots.txt": '---\n---\nUser-agent: *\nDisallow: /{% if jekyll.environment == "production" %}admin{% endif %}\n',
}
RAILS = {
    "config/routes.rb": 'get "/robots.txt", to: "a#robots"',
    "app/views/a/robots.text.erb": "User-agent: *\nDisallow: /<% if Rails.env.production? %>admin<% end %>\n",
}


def workflow(*steps, on=MAIN, path=WORKFLOW, top=None, **job):
    steps = [{"run": step} if isinstance(step, str) else step for step in steps]
    job = {name.replace("_", "-").rstrip("-"): value for name, value in job.items()}
    return {path: json.dumps({"on": on, **(top or {}), "jobs": {"site": {**job, "steps": steps}}}, indent=1)}


def preview(*steps, **job):
    return workflow(*steps, on=["pull_request"], path=".github/workflows/other.yml", **job)


def image(*lines, **inputs):
    inputs = {"push": True} | {name.replace("_", "-"): value for name, value in inputs.items()}
    return dockerfile(*lines) | workflow({"uses": "docker/build-push-action@v6", "with": inputs})


def dockerfile(*lines):
    return {"Dockerfile": "\n".join(lines)}


def inside(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def state(project, files, environment="production"):
    claim = f"--expect=/blog must be allowed for Googlebot in {environment}"
    statuses = {
        found["status"] for found in project.lay(files).run("--format=json", claim).json["expectations"]
    }
    if "failed" in statuses:
        return SHUT
    return OPEN if statuses == {"passed"} else UNKNOWN


def warnings(project, *argv):
    findings = project.run("--format=json", *argv).json["findings"]
    return {found["rule"]: found["message"] for found in findings if found["severity"] != "notice"}


def assert_production(project, files, expected):
    assert state(project, files) == expected
    assert ("blocks-everything" in warnings(project)) == (expected == SHUT)


NODE = ("FROM node:22", "WORKDIR /app", "COPY . .")
RUN = "RUN npm ci && npm run build"
NEXT, NAMED = next_site(), next_site(LIVE)
YES = {"env": {"INDEX": "yes"}}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (NEXT | {".env.production": "INDEX=yes"}, OPEN),
        (NEXT | {".env.production": '\ufeff# a\r\nexport INDEX = "no" # b\r\n'}, SHUT),
        (NEXT | {".env.production": "INDEX=no\nKEY='a\nINDEX=yes\n'"}, SHUT),
        (NEXT | {".env.production": "INDEX=yes", ".env": "INDEX=no"}, OPEN),
        (NEXT | {".env.production": "INDEX=yes", ".env.local": "INDEX=no"}, SHUT),
        (NEXT | {".env.production.local": "INDEX=yes", ".env.local": "INDEX=no"}, OPEN),
        (NEXT | {".env.production": "INDEX=${OTHER}"}, UNKNOWN),
        (NEXT | {".env.production": "INDEX=INDEX_PLACEHOLDER"}, UNKNOWN),
        (NEXT | {".env.production": "INDEX="}, UNKNOWN),
        (NEXT | {".env.development": "INDEX=yes"}, UNKNOWN),
        (NEXT | {".env": "INDEX=no"}, UNKNOWN),
        (NEXT | {".env": "INDEX=no"} | workflow(BUILD, UPLOAD), SHUT),
        (NEXT | {".env.production": "INDEX=no"} | workflow(BUILD | YES, UPLOAD), OPEN),
        (NEXT | {".env.production": "INDEX=no"} | workflow({"run": "make"} | YES, UPLOAD), UNKNOWN),
        (
            NEXT | {".env.production": "INDEX=no"} | workflow("cp .env.live .env.production", BUILD, UPLOAD),
            UNKNOWN,
        ),
        (next_site(build="env-cmd -f .env.live next build") | {".env.production": "INDEX=no"}, UNKNOWN),
        (NAMED | {".env": "APP_ENV=production"}, OPEN),
        (NAMED | next_env("process.env.APP_ENV || 'development'"), OPEN),
        (
            NAMED
            | next_env("process.env.APP_ENV || 'development'")
            | {"netlify.toml": "build.command = 'next build'"},
            UNKNOWN,
        ),
        (NAMED | next_env("process.env.APP_ENV || 'development'") | workflow(BUILD, UPLOAD), SHUT),
        (NAMED | next_env("process.env.APP_ENV") | workflow(BUILD, UPLOAD), SHUT),
        (next_site("['a', 'b'].includes(process.env.X.toLowerCase())") | {".env.production": "X=B"}, OPEN),
        (next_site("INDEX", "const { INDEX } = process.env") | {".env.production": "INDEX=1"}, OPEN),
        (
            NEXT
            | {"next.config.js": "module.exports = { env: { INDEX: 'no' } }", ".env.production": "INDEX=yes"},
            SHUT,
        ),
        (
            NEXT | {"next.config.js": "module.exports = { env: { INDEX: f() } }"} | workflow(BUILD, UPLOAD),
            UNKNOWN,
        ),
        (kit_site("import.meta.env.VITE_A") | {".env.production": "VITE_A=1", ".env.local": "VITE_A="}, OPEN),
        (
            kit_site("import.meta.env.VITE_A", build="vite build --mode live") | {".env.live": "VITE_A=1"},
            OPEN,
        ),
        (
            kit_site("import.meta.env.VITE_A", build="vite build --mode $M")
            | {".env.production": "VITE_A=1"},
            UNKNOWN,
        ),
        (kit_site("import.meta.env.MODE === 'production'", build="vite build --mode live"), SHUT),
        (kit_site("import.meta.env.MODE === 'production' && import.meta.env.PROD"), OPEN),
        (kit_site("import.meta.env.A") | {".env.production": "A=1"}, SHUT),
        (kit_site("import.meta.env.A") | {"vite.config.js": "export default { envPrefix: 'A' }"}, UNKNOWN),
        (kit_site("A", "import { A } from '$env/static/private'") | {".env.production": "A=1"}, OPEN),
        (kit_site("process.env.A") | {".env.production": "A=1"}, UNKNOWN),
    ],
)
def test_env_files(project, files, expected):
    assert_production(project, files, expected)


def test_an_env_file_that_git_ignores_is_not_in_the_build(repo):
    files = {".gitignore": ".env.local", ".env.local": "INDEX=no", ".env.production": "INDEX=yes"}
    assert state(repo, NEXT | files) == OPEN


@pytest.mark.parametrize(
    ("scripts", "expected"),
    [
        ({"build": "INDEX=yes next build"}, OPEN),
        ({"build": "npx cross-env A=1 'B=2' next build"}, UNKNOWN),
        ({"build": 'cross-env A=1 INDEX="no" npm run inner', "inner": "next build"}, SHUT),
        ({"build": "export INDEX=no && yarn inner", "inner": "node_modules/.bin/next build"}, SHUT),
        ({"build": "A=yes; INDEX=${A:-no} pnpm exec next build"}, OPEN),
        ({"build": "export A=; INDEX=${A:-no} pnpm next build"}, SHUT),
        ({"build": "export INDEX=no; INDEX=yes; sh -c 'next build'"}, OPEN),
        ({"build": "INDEX=no run-s 'make:*'", "make_site": "next build"}, SHUT),
        ({"build": "INDEX=no; next build"}, UNKNOWN),
        ({"build": "INDEX=no tsc && next build"}, UNKNOWN),
        ({"build": "(export INDEX=no) && next build"}, UNKNOWN),
        ({"build": "INDEX='$A' next build"}, SHUT),
        ({"build": "INDEX=$(cat a) next build"}, UNKNOWN),
        ({"build": "if a; then export INDEX=no; fi; next build"}, UNKNOWN),
        ({"build": '[ -n "$A" ] && INDEX=no next build || next build'}, UNKNOWN),
        ({"build": "INDEX=yes next build && bun build a.ts"}, OPEN),
        ({"prebuild": "export INDEX=no"}, UNKNOWN),
        ({"build": "INDEX=no next build", "build_prod": "INDEX=yes next build"}, OPEN),
        ({"build_staging": "INDEX=no next build", "dev": "INDEX=no next dev"}, UNKNOWN),
        ({"deploy": "INDEX=no npm run build && gh-pages -d out"}, SHUT),
        ({"build": "npm run build"}, UNKNOWN),
    ],
)
def test_package_scripts(project, scripts, expected):
    assert_production(project, next_site(**scripts), expected)


NETLIFY = "[build]\ncommand = 'npm run build'\n"
ALL_CONTEXTS = NETLIFY + "[build.environment]\nAPP_ENV = 'production'\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (NAMED | {"netlify.toml": NETLIFY}, UNKNOWN),
        (NAMED | {"netlify.toml": "[[headers]]\nfor = '/*'"}, OPEN),
        (NAMED | {"netlify.toml": ALL_CONTEXTS}, OPEN),
        (
            NAMED
            | {"netlify.toml": ALL_CONTEXTS + "[context.production]\nenvironment = { APP_ENV = 'live' }"},
            SHUT,
        ),
        (NAMED | {"netlify.toml": ALL_CONTEXTS + "[context.main.environment]\nAPP_ENV = 1"}, SHUT),
        (NAMED | {"netlify.toml": "[context.production]\ncommand = 'APP_ENV=$CONTEXT next build'"}, OPEN),
        (
            NAMED | {"netlify.toml": "[build]\ncommand = 'make'", "Makefile": "a:\n\tAPP_ENV=$A next build"},
            OPEN,
        ),
        (NAMED | {"netlify.toml": "[build"}, UNKNOWN),
        (
            next_site("process.env.CONTEXT === 'production' && process.env.NETLIFY")
            | {"netlify.toml": NETLIFY},
            OPEN,
        ),
        (next_site("process.env.VERCEL_ENV === 'production'") | {"netlify.toml": NETLIFY}, UNKNOWN),
        (
            inside("web", NEXT) | {"netlify.toml": "[build]\nbase = 'web/'\nenvironment = { INDEX = 'no' }"},
            SHUT,
        ),
        (
            inside("web", NEXT) | {"netlify.toml": "[build]\nbase = 'docs'\nenvironment = { INDEX = 'no' }"},
            UNKNOWN,
        ),
        (next_site(LIVE, "export const dynamic = 'force-dynamic'") | {"netlify.toml": ALL_CONTEXTS}, UNKNOWN),
        (NAMED | {"vercel.json": '{"headers": []}'}, OPEN),
        (NAMED | {"vercel.json": '{"buildCommand": "next build"}'}, UNKNOWN),
        (NEXT | {"vercel.json": '{"build": {"env": {"INDEX": "no"}}}'}, SHUT),
        (NEXT | {"vercel.json": '{"env": {"INDEX": "@secret"}}'}, UNKNOWN),
        (
            next_site(vercel_build="")
            | package(**{"vercel-build": "INDEX=yes next build"})
            | {"vercel.json": "{}"},
            OPEN,
        ),
        (next_site(FLAG, "export const revalidate = 0") | {"vercel.json": '{"env": {"INDEX": "no"}}'}, SHUT),
        (
            next_site("process.env.NEXT_PUBLIC_VERCEL_ENV === 'production'") | {"vercel.json": '{"env": {}}'},
            OPEN,
        ),
        (NAMED | {"netlify.toml": ALL_CONTEXTS} | workflow(BUILD, UPLOAD), UNKNOWN),
    ],
)
def test_hosts(project, files, expected):
    assert_production(project, files, expected)


ON_MAIN = "github.ref == 'refs/heads/main'"
NO = {"env": {"INDEX": "no"}}
PAGES = {"uses": "actions/upload-pages-artifact@v3"}
WEB = inside("apps/web", NEXT)
CALLED = {
    "on": {"workflow_call": {"inputs": {"index": {"default": "no"}}}},
    "jobs": {"a": {"steps": [BUILD | {"env": {"INDEX": "${{ inputs.index }}"}}, UPLOAD]}},
}


def calling(**inputs):
    job = {"uses": "./.github/workflows/build.yml", "with": inputs}
    other = {"uses": "other/repository/.github/workflows/a.yml@v1"}
    caller = {"on": MAIN, "jobs": {"a": job, "b": other}}
    return {WORKFLOW: json.dumps(caller), ".github/workflows/build.yml": json.dumps(CALLED)}


def two_jobs(*steps):
    jobs = {
        "a": {"steps": [BUILD, {"uses": "actions/upload-artifact@v4"}]},
        "b": {"needs": "a", "steps": steps},
    }
    return {WORKFLOW: json.dumps({"on": MAIN, "jobs": jobs})}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (NAMED | workflow({"uses": "actions/setup-node@v4"}, BUILD, UPLOAD), SHUT),
        (NAMED | workflow("set -euo pipefail\nnpm run build", PAGES, on={"release": None}), SHUT),
        (NAMED | workflow(BUILD, UPLOAD, on={"push": {"branches": ["source"]}}), SHUT),
        (NAMED | workflow(BUILD, UPLOAD, if_="github.repository == 'a/b'"), SHUT),
        (NAMED | workflow(BUILD, UPLOAD | {"env": {"APP_ENV": "production"}}), SHUT),
        (NAMED | workflow("sh ci/site.sh") | {"ci/site.sh": "npm run build\nrsync -a out/ a:b"}, SHUT),
        (NAMED | two_jobs({"uses": "actions/download-artifact@v4"}, UPLOAD), SHUT),
        # None of these publishes production from the build in sight.
        (NAMED | two_jobs(UPLOAD), OPEN),
        (NAMED | workflow(BUILD, "npm test"), OPEN),
        (NAMED | workflow(BUILD, "npx vercel deploy --prod"), OPEN),
        (NAMED | workflow(BUILD, {"uses": "amondnet/vercel-action@v25"}), OPEN),
        (NAMED | workflow(BUILD, "npm publish"), OPEN),
        (NAMED | workflow(BUILD, "./deploy"), OPEN),
        (NAMED | workflow(BUILD, UPLOAD, on="push", if_="github.ref == 'refs/heads/develop'"), OPEN),
        (NAMED | workflow(BUILD, "rsync -a out/ cache/"), OPEN),
        (NAMED | workflow(BUILD, UPLOAD, "ssh a 'cd site && npm run build'"), OPEN),
        (NAMED | workflow(BUILD, PAGES | {"with": {"path": "storybook-static"}}), OPEN),
        (NAMED | workflow({"uses": "actions/configure-pages@v5"}, BUILD), OPEN),
        (NAMED | preview(BUILD, UPLOAD), OPEN),
        (NAMED | workflow(BUILD, UPLOAD, environment={"name": "staging"}), OPEN),
        (NAMED | workflow(BUILD, UPLOAD, top={"name": "Deploy to dev"}), OPEN),
        (NAMED | workflow(BUILD, "rsync -a out/ staging.example.com:site"), OPEN),
        (NAMED | workflow(BUILD, UPLOAD, on={"push": {"branches": ["develop"]}}), OPEN),
        (NAMED | workflow(BUILD, UPLOAD, if_="github.event_name == 'pull_request'"), OPEN),
        # In these, something out of sight can set it.
        (NAMED | workflow(BUILD, UPLOAD, env={"APP_ENV": "${{ vars.APP_ENV }}"}), OPEN),
        (NAMED | workflow(BUILD, UPLOAD, env="${{ fromJSON(secrets.ALL) }}"), OPEN),
        (NAMED | workflow(BUILD, UPLOAD, runs_on=["self-hosted"]), OPEN),
        (NAMED | workflow({"uses": "some/secrets@v1"}, BUILD, UPLOAD), OPEN),
        (NAMED | workflow("echo '${{ secrets.ALL }}' > .env", BUILD, UPLOAD), OPEN),
        (NAMED | workflow("cat vars >> $GITHUB_ENV", BUILD, UPLOAD), OPEN),
        (NAMED | workflow("source vars && npm run build", UPLOAD), OPEN),
        (NAMED | workflow("./prepare", BUILD, UPLOAD), OPEN),
        (NAMED | workflow("doppler run -- npm run build", UPLOAD), OPEN),
        (next_site(LIVE, "import { headers } from 'next/headers'") | workflow(BUILD, UPLOAD), OPEN),
        (
            next_site("process.env.NODE_ENV === 'production' && process.env.CI") | workflow(BUILD, UPLOAD),
            OPEN,
        ),
        (NEXT | workflow(BUILD, UPLOAD, top=YES), OPEN),
        (NEXT | workflow(BUILD | NO, UPLOAD, **YES), SHUT),
        (NEXT | workflow('echo "INDEX=yes" >> "$GITHUB_ENV"', BUILD, UPLOAD), OPEN),
        (NEXT | workflow({"run": "echo INDEX=yes >> $GITHUB_ENV", "if": "inputs.a"}, BUILD, UPLOAD), UNKNOWN),
        (NEXT | workflow("INDEX=${{ env.A }} npm run build", UPLOAD, env={"A": "yes"}), OPEN),
        (NEXT | workflow(BUILD, UPLOAD, env={"INDEX": f"${{{{ ({ON_MAIN}) && 'yes' || 'no' }}}}"}), OPEN),
        (NEXT | workflow(BUILD, UPLOAD, env={"INDEX": "${{ contains(a, 'b') && 'yes' || 'no' }}"}), UNKNOWN),
        (
            NEXT
            | workflow(BUILD | YES | {"if": ON_MAIN}, BUILD | {"if": ON_MAIN.replace("==", "!=")}, UPLOAD),
            OPEN,
        ),
        (NEXT | workflow(BUILD | YES | {"if": "inputs.a"}, BUILD | {"if": "inputs.b"}, UPLOAD), UNKNOWN),
        (NEXT | calling(index="yes"), OPEN),
        (NEXT | calling(), SHUT),
        (WEB | workflow(BUILD | {"working-directory": "apps/web"}, UPLOAD), SHUT),
        (WEB | workflow(BUILD, UPLOAD, defaults={"run": {"working-directory": "./apps/web/"}}, **YES), OPEN),
        (WEB | workflow("cd apps/web\nnpm run build", UPLOAD), SHUT),
        (WEB | workflow("pnpm --filter web build", UPLOAD), SHUT),
        (WEB | workflow("npm run build -w apps/web", UPLOAD), SHUT),
        (WEB | workflow("npm --prefix apps/web run build", UPLOAD), SHUT),
        (WEB | workflow("yarn workspace @a/web build", UPLOAD), SHUT),
        (WEB | workflow("pnpm -r build", UPLOAD), SHUT),
        (WEB | workflow("pnpm --filter docs build", UPLOAD), UNKNOWN),
        (WEB | inside("docs", package()) | workflow("cd docs && npm run build", UPLOAD), UNKNOWN),
        (NAMED | {WORKFLOW: "jobs: ["}, UNKNOWN),
    ],
)
def test_workflows(project, files, expected):
    assert_production(project, files, expected)


SWITCH = ("ARG INDEX=no", "ENV INDEX=$INDEX")
SERVER = next_site(LIVE, "export const dynamic = 'force-dynamic'")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (NAMED | dockerfile(*NODE, RUN), SHUT),
        (NAMED | dockerfile(*NODE, RUN, "ENV APP_ENV=production"), SHUT),
        (NAMED | dockerfile(*NODE, "env A=1 \\", "  # why", "  APP_ENV=production", RUN), OPEN),
        (NEXT | dockerfile(*NODE, "ENV INDEX yes", 'RUN --network=none ["npm", "run", "build"]'), OPEN),
        (NEXT | dockerfile(*NODE, "RUN <<EOF", "export INDEX=yes", "npm run build", "EOF"), OPEN),
        (NEXT | dockerfile("FROM node AS a", "ENV INDEX=yes", "FROM a", *NODE[1:], RUN), OPEN),
        (NEXT | dockerfile("FROM node AS a", "ENV INDEX=yes", *NODE, "COPY --from=a /a /a", RUN), SHUT),
        (NEXT | dockerfile(*NODE, *SWITCH, RUN), UNKNOWN),
        (NAMED | dockerfile(*NODE, RUN) | {".gitignore": ".env*"}, OPEN),
        (NAMED | dockerfile(*NODE, RUN) | {".gitignore": ".env*", ".dockerignore": "**/.env*"}, SHUT),
        (NAMED | dockerfile(*NODE, RUN) | {"vercel.json": "{}"}, OPEN),
        (NAMED | dockerfile("FROM our/base", *NODE[1:], RUN), OPEN),
        (NAMED | dockerfile(*NODE, "RUN --mount=type=secret,id=a npm run build"), OPEN),
        (NAMED | dockerfile(*NODE, RUN, "ENV NODE_ENV=development"), OPEN),
        (SERVER | dockerfile(*NODE, RUN), OPEN),
        (SERVER | dockerfile(*NODE, RUN, "ENV APP_ENV=staging"), UNKNOWN),
        (NEXT | image(*NODE, *SWITCH, RUN), SHUT),
        (NEXT | image(*NODE, *SWITCH, RUN, build_args="A=1\nINDEX=yes\n"), OPEN),
        (NEXT | image(*NODE, *SWITCH, RUN, build_args="INDEX=${{ vars.INDEX }}"), UNKNOWN),
        (NEXT | image(*NODE, *SWITCH, RUN, build_args="${{ secrets.ARGUMENTS }}"), UNKNOWN),
        (NEXT | image(*NODE, *SWITCH, RUN, push=False), UNKNOWN),
        (NEXT | image(*NODE, RUN, build_args="INDEX=yes"), SHUT),
        (NEXT | image("ARG INDEX=yes", *NODE, RUN), SHUT),
        (NEXT | image("ARG INDEX=yes", *NODE, "ARG INDEX", RUN), OPEN),
        (NEXT | image("FROM node AS a", "ENV INDEX=yes", *NODE[1:], RUN, *NODE, RUN, target="a"), OPEN),
        (NEXT | image(*NODE, RUN) | {".env.production": "INDEX=yes"}, OPEN),
        (NEXT | image(*NODE, RUN) | {".env.production": "INDEX=yes", ".dockerignore": ".env*"}, SHUT),
        (
            NEXT
            | image(*NODE, RUN)
            | {".env.production": "INDEX=yes", ".dockerignore": ".env*\n!.env.prod*"},
            OPEN,
        ),
        (WEB | image(*NODE, "WORKDIR apps/web", RUN), SHUT),
        (WEB | image(*NODE[:2], "COPY apps/web ./", RUN), SHUT),
        (
            NEXT
            | dockerfile(*NODE, *SWITCH, RUN)
            | workflow("docker build -t a --build-arg INDEX . && docker push a", **YES),
            OPEN,
        ),
        (NEXT | dockerfile(*NODE, *SWITCH, RUN) | workflow("docker buildx build -t a --push ."), SHUT),
    ],
)
def test_dockerfiles(project, files, expected):
    assert_production(project, files, expected)


HUGO, GETENV = hugo_site(), hugo_site('eq (getenv "HUGO_ENV") "production"')
HUGO_COMMANDS = [
    (HUGO, "hugo --minify", OPEN),
    (HUGO, "hugo -e live", SHUT),
    (HUGO, "hugo build --environment=production", OPEN),
    (HUGO, "HUGO_ENV=staging hugo", SHUT),
    (HUGO, "HUGO_ENV= hugo", OPEN),
    (HUGO, "HUGO_ENV=staging hugo -e production", OPEN),
    (HUGO, "HUGO_ENVIRONMENT=staging hugo -e production", SHUT),
    (GETENV, "hugo -e production", SHUT),
    (GETENV, "HUGO_ENV=production hugo", OPEN),
    (hugo_site('eq (getenv "HUGO_A" | default "a") "a"'), "hugo", OPEN),
    (hugo_site('eq hugo.Environment "live"'), "hugo -e live", OPEN),
    (hugo_site('eq .Site.Params.stage "live"'), "HUGO_PARAMS_STAGE=live hugo", OPEN),
]


@pytest.mark.parametrize(
    ("files", "command", "expected"),
    [
        *HUGO_COMMANDS,
        (HUGO, "hugo -e $NAME", OPEN),
        (inside("docs", GETENV), "hugo --source docs", SHUT),
        (inside("docs", GETENV), "hugo", OPEN),
        (JEKYLL, "bundle exec jekyll build", SHUT),
        (JEKYLL, "JEKYLL_ENV=production bundle exec jekyll b", OPEN),
        (JEKYLL, {"uses": "actions/jekyll-build-pages@v1"}, OPEN),
    ],
)
def test_static_generators(project, files, command, expected):
    assert_production(project, files | workflow(command, PAGES), expected)


@pytest.mark.skipif(not shutil.which("hugo"), reason="hugo is not installed")
@pytest.mark.parametrize(("files", "command", "expected"), HUGO_COMMANDS)
def test_the_real_tool_agrees(project, files, command, expected):
    subprocess.run(["sh", "-c", f"{command} --quiet"], cwd=project.lay(files).path, check=True)
    assert ("/admin" in project.read("public/robots.txt")) == (expected == OPEN)


NETLIFY_HUGO = "[build]\ncommand = 'hugo'\n"
PRODUCTION_ONLY = NETLIFY + "[context.production.environment]\nAPP_ENV = 'production'\n"
NAMED_LIVE = {"env": {"APP_ENV": "production"}}
BOTH = {"push": {"branches": ["main"]}, "pull_request": None}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (NAMED | {"netlify.toml": ALL_CONTEXTS}, OPEN),
        (NAMED | {"netlify.toml": PRODUCTION_ONLY}, SHUT),
        (
            NAMED | {"netlify.toml": ALL_CONTEXTS + "[context.deploy-preview.environment]\nAPP_ENV = 'pr'"},
            SHUT,
        ),
        (NAMED | {"netlify.toml": ALL_CONTEXTS + "[context.qa.environment]\nAPP_ENV = 'qa'"}, OPEN),
        (NAMED | {"vercel.json": '{"env": {"APP_ENV": "production"}}'}, OPEN),
        (NAMED | {"vercel.json": "{}", ".env.production": "APP_ENV=production"}, UNKNOWN),
        (NAMED | {".env.production": "APP_ENV=production"} | preview(BUILD, UPLOAD), OPEN),
        (NAMED | {".env.production": "APP_ENV=production"}, SHUT),
        (NAMED | workflow(BUILD, "wrangler pages deploy out", on=BOTH, **NAMED_LIVE), OPEN),
        (NAMED | workflow(BUILD, PAGES, on=BOTH, **NAMED_LIVE), SHUT),
        (
            NAMED
            | workflow(BUILD, {"run": "netlify deploy --dir out", "if": ON_MAIN}, on=BOTH, **NAMED_LIVE),
            SHUT,
        ),
        (NAMED | workflow(BUILD, UPLOAD, on={"push": {"branches": ["main", "staging"]}}, **NAMED_LIVE), OPEN),
        (NAMED | preview(BUILD, "npm test", **NAMED_LIVE), SHUT),
        (next_site(LIVE, build_staging="APP_ENV=production next build"), OPEN),
        (
            RAILS
            | dockerfile("FROM ruby", "ENV RAILS_ENV=production")
            | workflow(
                {"uses": "docker/build-push-action@v6", "with": {"push": True}},
                on={"push": {"branches": ["main", "staging"]}},
            ),
            SHUT,
        ),
        (HUGO, SHUT),
        (HUGO | preview("hugo", UPLOAD), OPEN),
        (HUGO | preview("hugo -e staging", UPLOAD), SHUT),
        (HUGO | {"netlify.toml": NETLIFY_HUGO}, UNKNOWN),
        (HUGO | {"netlify.toml": NETLIFY_HUGO + "[context.deploy-preview]\ncommand = 'hugo -e pr'"}, SHUT),
        (JEKYLL | {"netlify.toml": "[build.environment]\nJEKYLL_ENV = 'production'"}, OPEN),
        (JEKYLL | preview("jekyll build", UPLOAD), SHUT),
        (RAILS | {"config/environments/production.rb": "", "config/environments/test.rb": ""}, UNKNOWN),
        (RAILS | {"config/environments/production.rb": "", "config/environments/staging.rb": ""}, SHUT),
    ],
)
def test_previews(project, files, expected):
    assert state(project, files) == OPEN
    claim = "--expect=/* must be blocked for * in staging"
    (found,) = project.run("--format=json", claim).json["expectations"]
    assert found["status"] == {OPEN: "failed", SHUT: "passed"}.get(expected, UNKNOWN)
    assert list(warnings(project)) == (["staging-left-open"] if expected == OPEN else [])


def test_an_image_of_hugo_can_bring_its_own_variables(project):
    assert_production(project, GETENV | dockerfile("FROM other/hugo", "COPY . .", "RUN hugo"), UNKNOWN)


def test_a_switch_for_maintenance_is_not_about_previews(project):
    project.lay(next_site("!process.env.DOWN") | workflow(BUILD, UPLOAD) | preview(BUILD, UPLOAD))
    assert warnings(project) == {}


def test_the_warning_names_the_setting(project):
    project.lay(NEXT | image(*NODE, *SWITCH, RUN))
    assert 'as Dockerfile sets INDEX to "no"' in warnings(project)["blocks-everything"]


@pytest.mark.parametrize(
    ("files", "setting", "reason"),
    [
        (workflow(BUILD | NO, UPLOAD), "'yes'", f'says INDEX = "yes", but {WORKFLOW} says "no"'),
        (workflow(BUILD, UPLOAD), "'yes'", f'says INDEX = "yes", but {WORKFLOW} never sets INDEX'),
        (workflow(BUILD | YES, UPLOAD), "'yes'", ""),
        ({"netlify.toml": NETLIFY}, "'yes'", ""),
        ({".env": "INDEX=no"}, "'yes'", ""),
    ],
)
def test_the_config_and_the_deploy(project, files, setting, reason):
    config = {"robots-lint.toml": f"[environments.production]\nINDEX = {setting}"}
    assert state(project, NEXT | files | config) == (UNKNOWN if reason else OPEN)
    assert reason in project.run("--expect=/blog must be allowed for *").out


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"netlify.toml": NETLIFY}, "netlify.toml does not set APP_ENV, but Netlify's dashboard can"),
        ({WORKFLOW: "jobs: ["}, f"{WORKFLOW} cannot be parsed"),
        (package(build="a;" * 20_001), "package.json runs more than 20,000 commands, the limit"),
        (
            package(build=";".join(f"A{n}=1" for n in range(1001))),
            "sets more than 1,000 variables, the limit",
        ),
        (package(build="a " * 1001), "has a command of more than 1,000 words, the limit"),
        (dockerfile("RUN a\n" * 1001), "Dockerfile has more than 1,000 instructions, the limit"),
        (workflow(*[{}] * 20_001), "site.yml runs more than 20,000 commands, the limit"),
    ],
)
def test_an_undecided_expectation_says_why(project, files, reason):
    project.lay(NAMED | files)
    assert reason in warnings(project, "--expect=/blog must be allowed for *")["expectation-undecided"]


def test_show_says_what_is_set_and_what_is_assumed(project):
    shown = project.lay(NAMED).run("show", "--environment=production")
    assert "no file sets process.env.APP_ENV for production, so it is assumed" in shown.err
    shown = project.lay({".env.production": "APP_ENV=prod"}).run("show", "--environment=production")
    assert 'in production, .env.production sets APP_ENV to "prod"' in shown.err and "assumed" not in shown.err


@pytest.mark.parametrize(("base", "expected"), [("", OPEN), ("/docs", SHUT)])
def test_a_frameworks_config_gets_the_variables(project, base, expected):
    files = {
        "next.config.js": "module.exports = { basePath: process.env.BASE || '' }",
        "public/robots.txt": CLOSED_ADMIN,
    }
    step = BUILD | {"env": {"BASE": base} if base else {}}
    assert state(project, package() | files | workflow(step, UPLOAD)) == expected


def test_a_sitemap_that_falls_back_to_localhost(project):
    code = "export default () => ({ rules: { allow: '/' }, sitemap: `${process.env.URL ?? 'http://localhost'}/s.xml` })"
    assert warnings(project.lay(package() | {"app/robots.ts": code, "public/s.xml": ""})) == {}
    assert "never sets URL" in warnings(project.lay(workflow(BUILD, UPLOAD)))["sitemap-local-host"]
    assert warnings(project.lay({".env.production": "URL=https://example.com"})) == {}
    assert "Sitemap: https://example.com/s.xml" in project.run("show", "--environment=production").out


def test_whoever_builds_an_image_by_hand_has_an_env_file_of_their_own(project):
    code = "export default () => ({ rules: { allow: '/' }, sitemap: `${process.env.URL}/s.xml` })"
    files = {
        "app/robots.ts": code,
        "public/s.xml": "",
        "Dockerfile": "FROM node\nCOPY . .\nRUN npm run build",
    }
    assert warnings(project.lay(package() | files | {".env": "URL=http://localhost"})) == {}
    assert "sitemap-local-host" in warnings(project.lay({".env.production": "URL=http://localhost"}))


VITE = vite_app() | {"public/robots.txt": CLOSED, "deploy/robots.live.txt": CLOSED_ADMIN}
BARE = {"robots.txt": CLOSED, "robots.live.txt": CLOSED_ADMIN}
SWAP = "cp deploy/robots.live.txt dist/robots.txt"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (VITE | workflow(BUILD, SWAP, UPLOAD), OPEN),
        (VITE | workflow(BUILD, SWAP, "node deploy.js"), OPEN),
        (VITE | workflow("mv -f deploy/robots.live.txt public/robots.txt", BUILD, UPLOAD), OPEN),
        (VITE | workflow(BUILD, "rm dist/robots.txt", SWAP, "cat dist/robots.txt", UPLOAD), OPEN),
        (VITE | workflow(BUILD, {"run": SWAP, "if": ON_MAIN}, UPLOAD), OPEN),
        (VITE | workflow(BUILD, "./open.sh", UPLOAD) | {"open.sh": SWAP}, OPEN),
        (
            VITE | workflow(BUILD, "cp live/robots.txt dist/", UPLOAD) | {"live/robots.txt": CLOSED_ADMIN},
            OPEN,
        ),
        (
            VITE | workflow(BUILD, "mv dist/a.txt dist/robots.txt", UPLOAD) | {"public/a.txt": CLOSED_ADMIN},
            OPEN,
        ),
        (VITE | vite_app(postbuild=f"shx {SWAP}"), OPEN),
        (VITE | {"netlify.toml": f"[context.production]\ncommand = 'vite build && {SWAP}'"}, OPEN),
        (VITE | dockerfile(*NODE, RUN, "COPY deploy/robots.live.txt /var/www/robots.txt"), OPEN),
        (BARE | workflow("cp robots.live.txt robots.txt", UPLOAD), OPEN),
        (inside("a", BARE) | workflow("cd a && cp robots.live.txt dist/robots.txt", UPLOAD), OPEN),
        (
            inside("web", VITE)
            | workflow(BUILD, SWAP, UPLOAD, defaults={"run": {"working-directory": "web"}}),
            OPEN,
        ),
        (VITE | workflow(SWAP, BUILD, UPLOAD), SHUT),
        (VITE | workflow(BUILD, "cp deploy/robots.live.txt public/robots.txt", UPLOAD), SHUT),
        (VITE | workflow(BUILD, UPLOAD, SWAP), SHUT),
        (VITE | workflow(BUILD, "cp deploy/robots.live.txt dist/a/b/robots.txt", UPLOAD), SHUT),
        (VITE | workflow(BUILD, "cp dist/robots.txt build/", UPLOAD), SHUT),
        (VITE | workflow(BUILD, UPLOAD) | preview(BUILD, SWAP, UPLOAD), SHUT),
        (VITE | workflow(BUILD, UPLOAD) | {"open.sh": SWAP}, SHUT),
        (VITE | workflow(BUILD, f"test -n $A && {SWAP}", UPLOAD), UNKNOWN),
        (VITE | workflow(BUILD, "cp deploy/robots.$A.txt dist/robots.txt", UPLOAD), UNKNOWN),
        (VITE | workflow(BUILD, "printf '' > dist/robots.txt", UPLOAD), UNKNOWN),
        (VITE | workflow(BUILD, "sed -i s/a/b/ dist/robots.txt", UPLOAD), UNKNOWN),
        (VITE | workflow(BUILD, UPLOAD, "scp deploy/robots.live.txt a:site/robots.txt"), UNKNOWN),
        (VITE | workflow(BUILD, SWAP, UPLOAD) | {"netlify.toml": NETLIFY}, UNKNOWN),
        (VITE | {".gitlab-ci.yml": f"pages:\n  script:\n    - {SWAP}"}, UNKNOWN),
        (VITE | {".circleci/config.yml": "steps:\n  - run: curl https://a.com/robots.txt"}, SHUT),
        (VITE | workflow("make deploy") | {"Makefile": f"deploy:\n\t@{SWAP}"}, UNKNOWN),
        (VITE | {"Makefile": f"open:\n\t{SWAP}"}, SHUT),
    ],
)
def test_a_closed_file_that_the_release_replaces(project, files, expected):
    assert_production(project, files, expected)


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("cp .env.staging .env.production", UNKNOWN),
        ("cp .env.live .env.production", OPEN),
        ({"uses": "./.github/actions/setup"}, OPEN),
        ({"uses": "actions/setup-node@v4"}, SHUT),
    ],
)
def test_a_step_that_can_set_the_variable(project, step, expected):
    files = {".env.staging": "APP_ENV=staging", ".env.live": "APP_ENV=production"}
    assert_production(project, NAMED | files | workflow(step, BUILD, UPLOAD), expected)


def test_a_staging_file_that_every_build_copies(project):
    files = {"public/robots.txt": CLOSED_ADMIN, "robots.staging.txt": CLOSED}
    project.lay(files | vite_app(build_staging="vite build && cp robots.staging.txt dist/robots.txt"))
    assert warnings(project) == {}
    assert state(project, {}, "staging") == SHUT
    project.lay(vite_app(postbuild="cp robots.staging.txt dist/robots.txt"))
    assert "package.json (line 1) copies it to dist/robots.txt" in warnings(project)["blocks-everything"]
    assert state(project, {}) == SHUT


IN_WEB = {"defaults": {"run": {"working-directory": "apps/web"}}}
IN_A_MONOREPO = {"apps/docs/package.json": "{}"}


@pytest.mark.parametrize(
    ("before", "change"),
    [
        (NEXT | {".env.production": "INDEX=yes"}, {".env.production": "INDEX=no"}),
        (NAMED, workflow(BUILD, UPLOAD)),
        (WEB | workflow(BUILD | YES, UPLOAD, **IN_WEB), workflow(BUILD, UPLOAD, **IN_WEB)),
        (
            WEB | image(*NODE, "WORKDIR apps/web", "ENV INDEX=yes", RUN),
            dockerfile(*NODE, "WORKDIR apps/web", RUN),
        ),
        (VITE | workflow(BUILD, SWAP, UPLOAD), workflow(BUILD, UPLOAD)),
        (
            inside("apps/web", VITE) | workflow(BUILD, SWAP, UPLOAD, **IN_WEB),
            workflow(BUILD, UPLOAD, **IN_WEB),
        ),
        (
            VITE | workflow(BUILD, "sh a.sh", UPLOAD) | {"a.sh": "echo > dist/robots.txt"},
            workflow(BUILD, UPLOAD),
        ),
        (
            vite_app() | {"public/robots.txt": CLOSED_ADMIN, "robots.staging.txt": CLOSED},
            vite_app(postbuild="cp robots.staging.txt dist/robots.txt"),
        ),
    ],
)
def test_the_hook_stops_a_deploy_that_closes_the_site(repo, before, change):
    repo.lay(before | IN_A_MONOREPO).commit()
    assert any(stop.startswith("risky-change") for stop in repo.stage(change).stops())


def test_the_hook_lets_other_changes_of_the_deploy_through(repo):
    repo.lay(NEXT | workflow(BUILD | YES, UPLOAD)).commit()
    assert repo.stage(workflow("npm ci", BUILD | YES, UPLOAD)).stops() == []


def test_what_other_readers_can_ask(project):
    project.lay(package(build="next build --webpack", postbuild="npx next-sitemap@4"))
    project.lay(dockerfile(*NODE, RUN, "FROM node", "COPY --from=0 /app /app", "ENV SETTINGS=site.live"))
    root = os.path.realpath(project.path)
    site = site_of(checkout(), os.path.join(root, "robots.txt"), Setup(root))
    commands = [command.words for command in build_commands(site)]
    assert commands == [("npm", "run", "build"), ("next", "build", "--webpack"), ("next-sitemap",)]
    assert run_time_variable(site, "SETTINGS").text == "site.live"
    assert run_time_variable(site, "OTHER") is None


def test_a_plain_file_needs_no_reader_of_the_deploy(project):
    project.lay(package() | {"public/robots.txt": CLOSED_ADMIN} | workflow(BUILD, UPLOAD))
    code = "import sys, robots_lint.cli as c; c.main([]); "
    code += "print([m for m in sys.modules if m.endswith(('yaml', 'shell'))])"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=environment, check=True
    )
    assert result.stdout.endswith("[]\n")


SITEMAP_CONFIG = """module.exports = { siteUrl: 'https://a.com', generateRobotsTxt: true, robotsTxtOptions: {
    policies: [{ userAgent: '*', disallow: process.env.INDEX === 'yes' ? '/admin' : '/' }] } }"""


@pytest.mark.parametrize(
    ("scripts", "expected"),
    [
        ({"build": "INDEX=yes next build", "postbuild": "next-sitemap"}, SHUT),
        ({"postbuild": "INDEX=yes next-sitemap"}, OPEN),
    ],
)
def test_a_later_script_does_not_get_the_variables_of_the_build(project, scripts, expected):
    files = package(**scripts) | {"next-sitemap.config.js": SITEMAP_CONFIG} | workflow(BUILD, UPLOAD)
    assert_production(project, files, expected)


@pytest.mark.parametrize(("other", "expected"), [("react", SHUT), ("@vercel/analytics", OPEN)])
def test_a_switch_on_vercels_variable_in_a_site_that_a_workflow_publishes(project, other, expected):
    manifest = {"dependencies": {"next": "*", other: "*"}, "scripts": {"build": "next build"}}
    files = next_site("process.env.VERCEL_ENV === 'production'") | {"package.json": json.dumps(manifest)}
    assert_production(project, files | workflow(BUILD, UPLOAD), expected)


def test_a_script_of_the_site_gets_no_env_file(project):
    text = "`User-agent: *\\nDisallow: ${process.env.INDEX === 'yes' ? '/admin' : '/'}`"
    files = {"scripts/robots.js": f"require('fs').writeFileSync('public/robots.txt', {text})"}
    files |= workflow(BUILD, UPLOAD) | {".env.production": "INDEX=yes"}
    assert_production(project, files | package(prebuild="node scripts/robots.js"), SHUT)
    assert_production(project, package(prebuild="INDEX=yes node scripts/robots.js"), OPEN)


def test_the_hook_names_the_setting(repo):
    repo.lay(NEXT | workflow(BUILD | YES, UPLOAD)).commit()
    (stop,) = repo.stage(workflow(BUILD, UPLOAD)).stops()
    assert stop.endswith(f"as {WORKFLOW} never sets INDEX")


def test_the_hook_compares_a_copied_file_with_the_one_that_it_replaces(repo):
    repo.lay(vite_app() | {"public/robots.txt": CLOSED_ADMIN, "robots.staging.txt": CLOSED}).commit()
    out = repo.stage(vite_app(postbuild="cp robots.staging.txt dist/robots.txt")).run("--pre-commit").out
    assert "closes the site" in out and "(deleted)" not in out
