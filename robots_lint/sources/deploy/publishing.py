"""Which commands publish what was built, and which environment a name stands for."""

import re

from robots_lint.sources.deploy.commands import DeployCommand
from robots_lint.sources.environments import PRODUCTION, STAGING

# Each is matched at the start of a command. An action is a command whose program is the action's name.
_UPLOADS = re.compile(
    r"(?:rsync|scp|rclone) .*[:\0]|(?:lftp|gsutil|azcopy|s3cmd|s3deploy|surge|gh-pages|ghp-import)(?: |$)"
    r"|aws s3 (?:sync|cp)|az storage|gcloud storage|(?:hugo|firebase|firebase-tools|docusaurus) deploy|mkdocs gh-deploy"
    r"|netlify(?:-cli)? deploy.* (?:--dir|-d|--no-build)|wrangler (?:pages |versions )?(?:deploy|publish|upload)"
    r"|[^ /]+/\S*(?:pages|actions-netlify|netlify-deploy|wrangler|rsync|s3-|scp|ftp|ssh-deploy|hosting-deploy|preview)"
)
_NO_SITE = re.compile(
    r"^actions/(?:configure|jekyll-build)-pages|storybook|coverage|report|typedoc|--build\b"
)
# What these publish can be built again somewhere else, so that the job's own build is only a test.
_MAY_PUBLISH = re.compile(r"(?:(?:sh|bash|node|make|\w+ run) )?\S*(?:deploy|publish)|\S+ deploy")
_REMOTE_BUILD = re.compile(r"(?:ssh|\S+/ssh-action) .*\bbuild\b", re.DOTALL)
_PREVIEW_HOSTS = re.compile(r"netlify|wrangler|cloudflare|surge|preview|hosting-deploy")

_LIVE_WORDS = r"production|prod|live"
_STAGING_WORDS = r"staging|stg|previews?|preprod|qa|uat"
# In a host name, these can as well be a part of production's.
_OTHER_WORDS = r"stage|dev|develop|development|beta|canary|nightly|demo|sandbox|pr|pull.request|review"


def publishes(command: DeployCommand) -> bool:
    """Whether it uploads files that were built before it."""
    return _UPLOADS.match(command.line) is not None and not _NO_SITE.search(command.line)


def may_publish(command: DeployCommand) -> bool:
    return _MAY_PUBLISH.match(command.line) is not None and not command.line.startswith("actions/")


def builds_remotely(command: DeployCommand) -> bool:
    return _REMOTE_BUILD.match(command.line) is not None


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
