"""Which commands publish what was built, and which environment a name stands for."""

import re

from robots_lint.sources.deploy.commands import DeployCommand
from robots_lint.sources.environments import PRODUCTION, STAGING

# Matched at the start of a command. An action is a command whose program is the action's name.
_UPLOADS = re.compile(
    r"(?:rsync|scp|lftp|rclone|gsutil|azcopy|s3cmd|surge|gh-pages|ghp-import)(?: |$)|aws s3 (?:sync|cp)"
    r"|az storage|gcloud storage|(?:hugo|firebase|firebase-tools|netlify|netlify-cli|docusaurus) deploy"
    r"|wrangler (?:pages |versions )?(?:deploy|publish|upload)|mkdocs gh-deploy"
    r"|[^ /]*(?:deploy|publish|upload)[^ /]*(?: |$)|(?:sh|bash|node|make) \S*(?:deploy|publish|upload)"
    r"|[^ /]+/\S*(?:deploy|pages-a|github-pages|gh-pages|netlify|wrangler|rsync|s3-sync|scp|ftp|preview)"
)
# These build the site again somewhere else, so what the job has built is only a test.
_REMOTE_BUILDS = re.compile(r"vercel|heroku|flyctl|railway|render-deploy|azure/static-web-apps|--build\b")
_PREVIEW_HOSTS = re.compile(r"netlify|wrangler|cloudflare|surge|preview|hosting-deploy")

_LIVE_WORDS = r"production|prod|live"
_STAGING_WORDS = r"staging|stg|previews?|preprod|qa|uat"
# In a host name, these can as well be a part of production's.
_OTHER_WORDS = r"stage|dev|develop|development|beta|canary|nightly|demo|sandbox|pr|pull.request|review"


def publishes(command: DeployCommand) -> bool:
    line = " ".join(command.words)[:1000]
    return _UPLOADS.match(line) is not None and not _REMOTE_BUILDS.search(line)


def makes_previews(command: DeployCommand) -> bool:
    """Whether it publishes a pull request at an address of its own."""
    return _PREVIEW_HOSTS.search(" ".join(command.words[:2])) is not None


def named_environment(name: str) -> str:
    """Empty for a name that says neither, or both."""
    return _environment_in(name, f"{_STAGING_WORDS}|(?<![.])(?:{_OTHER_WORDS})")


def script_environment(name: str) -> str:
    """For a package script, where "dev" and the like mean a developer's own machine."""
    return _environment_in(name, f"{_STAGING_WORDS}|stage")


def target_environment(commands: list[DeployCommand], upload: DeployCommand) -> str:
    """By the address that a job uploads to, or else by the names of the package scripts that publish."""
    if environment := _environment_in(" ".join(upload.words[1:]), _STAGING_WORDS):
        # An option such as `production-branch` is there for previews too.
        return environment if environment == STAGING else ""
    scripts = [
        command.words[2] for command in commands if len(command.words) == 3 and command.words[1] == "run"
    ]
    return named_environment(" ".join(script for script in scripts if re.match("deploy|publish", script)))


def _environment_in(text: str, staging_words: str) -> str:
    text = re.sub(r"(?i)\b(?:pre|non)[-_ ]?prod(?:uction)?", "preprod", text[:1000])
    is_live, is_staging = (
        re.search(rf"(?i)(?<![a-z])(?:{words})(?![a-z])", text) for words in (_LIVE_WORDS, staging_words)
    )
    if bool(is_live) == bool(is_staging):
        return ""
    return PRODUCTION if is_live else STAGING
