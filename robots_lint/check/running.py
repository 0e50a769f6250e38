"""The plan of a run with `--url`: the site's robots.txt as any live file, and then its pages."""

from robots_lint.check.live import plan_live
from robots_lint.check.live_source import Asked, find_in_repository
from robots_lint.check.plan import Plan
from robots_lint.files.checkout import checkout
from robots_lint.live.address import spellings
from robots_lint.live.client import Client
from robots_lint.project.project import Request


def plan_site(request: Request, client: Client, environment: str | None, pages: int, watch: object) -> Plan:
    address = client.address
    asked = Asked(
        address.robots_url, "robots-lint --url ADDRESS PATH", environment, spellings(address.origin)
    )
    own = find_in_repository(checkout(), request, asked)
    return plan_live(own, client.get_robots(), asked)
