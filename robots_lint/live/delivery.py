"""What crawlers make of a response, as Google's specification has it."""

import re
from typing import NamedTuple

from robots_lint.live.response import MOST_REDIRECTS, HttpAnswer, Response
from robots_lint.protocol.content import foreign_format, has_agent_line, wide_encoding
from robots_lint.protocol.lines import BOM, COMMENT, FIELDS, SPELLINGS, Span, parse_lines

FILE = "file"  # the body's rules hold, as far as they can be read
NO_FILE = "no file"  # everything is allowed
OUTAGE = "outage"  # nothing can be fetched
UNSEEN = "unseen"  # a firewall kept this check from seeing what crawlers get

_SERVE_IT = "make /robots.txt answer 200 with the file as plain text"
LET_THROUGH = (
    "let crawlers in without a sign-in or a challenge; for a protected preview, send its secret with --header"
)
# The headers by which Cloudflare, Vercel and AWS WAF mark an answer as their own.
_FIREWALL_HEADERS = ("cf-mitigated", "x-vercel-mitigated", "x-amzn-waf-action")
_SIGN_IN = re.compile(
    r"(?i)(?:^|[/.])(?:(?:wp-)?log[-_]?[io]n|sign[-_]?in|sso(?:-api)?|o?auth2?|authorize|password|sessions?/new)"
    r"(?:[/.]|$)"
)


class Delivery(NamedTuple):
    kind: str
    span: Span  # the line of the response that decides it
    cause: str = ""  # empty where crawlers get a robots.txt
    effect: str = ""  # what crawlers do then
    advice: str = ""
    can_be_intended: bool = False  # a site that has no rules can answer this way

    @property
    def reason(self) -> str:
        return f"{self.cause}, so crawlers {self.effect}"


def is_challenge(answer: HttpAnswer) -> bool:
    return any(map(answer.header, _FIREWALL_HEADERS))


def is_sign_in(url: str) -> bool:
    return _SIGN_IN.search(url.partition("?")[0]) is not None


def leads_to_sign_in(answer: HttpAnswer) -> bool:
    return answer.is_redirect and is_sign_in(answer.header("location"))


def delivery_of(response: Response) -> Delivery:
    last, hops = response.last, response.redirects
    everything = "can fetch everything"
    if len(hops) > MOST_REDIRECTS:
        is_loop = last.is_redirect and len({hop.header("location") for hop in hops}) < len(hops)
        how = "in a loop" if is_loop else f"{len(hops):,} times"
        cause = f"/robots.txt redirects {how}, past the {MOST_REDIRECTS} hops that Google follows"
        return Delivery(NO_FILE, hops[MOST_REDIRECTS].headers["location"].span, cause, everything, _SERVE_IT)
    subject = "/robots.txt"
    if hops:
        subject += f" redirects to {hops[-1].quoted_location}, which"
    cause = f"{subject} answers {last.status}"
    if is_challenge(last):
        cause += " with a firewall's challenge"
        return Delivery(UNSEEN, last.span, cause, "can be turned away too", LET_THROUGH)
    sign_in = next(filter(leads_to_sign_in, hops), None)
    if sign_in and last.is_success and not has_agent_line(response.body):
        span = sign_in.headers["location"].span
        cause = f"/robots.txt redirects to the sign-in page {sign_in.quoted_location}"
        return Delivery(NO_FILE, span, cause, f"find no rules and {everything}", LET_THROUGH)
    if last.is_success:
        return _by_content(response, subject)
    if last.status == 429 or not 300 <= last.status < 500:
        advice = (
            "make it answer 200, or 404 if there are no rules; Google pauses for 12 hours, "
            "then uses its last good copy for up to 30 days"
        )
        return Delivery(OUTAGE, last.span, cause, "stop crawling the site", advice)
    if last.status < 400:
        return Delivery(NO_FILE, last.span, f"{cause} with no Location", everything, _SERVE_IT)
    # An object store such as S3 answers 403, in XML, for a file that it does not have.
    is_refused = last.status == 403 and not last.header("content-type").startswith("application/xml")
    if last.status == 401 or is_refused or sign_in:
        return Delivery(NO_FILE, last.span, cause, everything, LET_THROUGH)
    return Delivery(NO_FILE, last.span, cause, everything, _SERVE_IT, can_be_intended=True)


def _is_other_text(body: bytes) -> bool:
    """Such as an error in JSON, or "Not found" with the status 200. An empty file and one of comments are valid."""
    if has_agent_line(body) or wide_encoding(body):
        return False
    lines = [line for line in parse_lines(body) if line.kind != COMMENT]
    return bool(lines) and not any(line.kind in SPELLINGS or line.name.lower() in FIELDS for line in lines)


def _by_content(response: Response, subject: str) -> Delivery:
    last, body = response.last, response.body
    # UTF-16 has a rule of its own.
    form = None if wide_encoding(body) else foreign_format(body)
    if "html" in last.header("content-type").lower() and body.removeprefix(BOM).lstrip().startswith(b"<"):
        form = "HTML"
    if form:
        cause = f"{subject} answers with {form} content"
    elif _is_other_text(body):
        cause = f"{subject} answers with text that has no directive"
    else:
        return Delivery(FILE, last.span)
    if response.redirects:
        span = response.redirects[-1].headers["location"].span
        advice = "leave /robots.txt out of this redirect, or end it at a robots.txt"
    else:
        span = last.span
        advice = f"{_SERVE_IT}, ahead of any catch-all route, login or bot check"
    if has_agent_line(body):
        return Delivery(FILE, span, cause, "obey only the lines that they can still read", advice)
    return Delivery(NO_FILE, span, cause, "find no rules and can fetch everything", advice)
