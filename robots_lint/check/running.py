"""The plan of a run with `--url`: the site's robots.txt as any live file, and then its pages."""

from collections.abc import Iterator

from robots_lint.analysis.proofs import blocks_site
from robots_lint.check.live import plan_live
from robots_lint.check.live_source import InRepository, LiveFetch, find_in_repository
from robots_lint.check.plan import Plan
from robots_lint.files.disk import checkout
from robots_lint.live.address import loopback_aliases, preview_platform
from robots_lint.live.client import Client
from robots_lint.live.crawl import RESOURCE, SiteCrawl
from robots_lint.live.delivery import FILE, delivery_of
from robots_lint.progress import Watch
from robots_lint.project.project import Request
from robots_lint.protocol.crawlers import GOOGLEBOT
from robots_lint.protocol.robots import RobotsFile
from robots_lint.site.model import Site
from robots_lint.sources.environments import PRODUCTION
from robots_lint.text import count, join, shorten

_IF_A_PREVIEW = "if this is one, add --environment staging"


def plan_site(request: Request, client: Client, environment: str | None, pages: int, watch: Watch) -> Plan:
    address = client.address
    usage = "robots-lint --url ADDRESS PATH"
    fetch = LiveFetch(address.robots_url, usage, environment, loopback_aliases(address.origin))
    own = find_in_repository(checkout(), request, fetch)
    response = client.get_robots()
    plan = plan_live(own, response, fetch)

    delivery, robots = delivery_of(response), RobotsFile(response.body)
    platform = preview_platform(address.origin) if environment is None else None
    is_closed = blocks_site(robots.rules_for(GOOGLEBOT))
    if platform and is_closed:
        plan.notes.append(f"{platform} serves previews at such addresses; {_IF_A_PREVIEW}")
    if not pages:
        return plan
    if delivery.kind != FILE and not delivery.can_be_intended:
        plan.caveats.append("no page is checked, because robots.txt could not be read")
        return plan
    if is_closed:  # `blocks-everything` reports it, unless it is intended
        plan.caveats.append("no page is checked, because robots.txt blocks the whole site for Googlebot")
        return plan
    config = own.target.config
    crawl = SiteCrawl(client, robots, config.site if config else None, pages)
    for _ in watch(address.origin, crawl.read()):
        pass  # each step reads one URL
    return _with_pages(plan, own, crawl, platform)


def _with_pages(plan: Plan, own: InRepository, crawl: SiteCrawl, platform: str | None) -> Plan:
    advice = f"{platform} puts noindex on its previews; {_IF_A_PREVIEW}" if platform else ""
    site = crawl.answers.site(is_production=own.environment == PRODUCTION, noindex_advice=advice)
    plan.notes.extend(crawl.answers.reader.notes)
    plan.caveats.extend(_extent(crawl, site))
    plan.other_inputs.extend((unserved, own.target.config) for unserved in crawl.unserved)
    first, *others = plan.tasks
    return plan._replace(tasks=[first._replace(site=site), *others])


def _extent(crawl: SiteCrawl, site: Site) -> Iterator[str]:
    answers = crawl.answers
    sitemaps = [sitemap for sitemap in answers.reader.sitemaps.values() if not sitemap.instead]
    parts = [count(len(answers.reader.pages), "page")]
    if sitemaps:
        parts.append(f"{count(len(sitemaps), 'sitemap')} with {count(len(site.listed), 'URL')}")
    if resources := len(crawl.asked[RESOURCE].intersection(site.files)):
        parts.append(count(resources, "CSS or script file"))
    extent = f"read {join(parts)}"
    if answers.address and answers.address != answers.origin:
        extent += f"; URLs on {shorten(answers.address)} were fetched from {answers.origin}"
    yield extent
    if unread := crawl.unread_pages:
        yield f"this sample leaves out {count(unread, 'known URL')}; to read more, raise --pages"
    if crawl.unread_sitemaps:
        yield f"this sample leaves out {count(crawl.unread_sitemaps, 'sitemap')}"
    elsewhere = {url.origin for url in answers.reader.named_sitemaps if not answers.own([url])}
    if elsewhere and not crawl.unserved:
        hosts = join([shorten(origin) for origin in sorted(elsewhere)])
        yield f"sitemaps on {hosts} are not checked; if that is this site's address, set `site` to it in the config"
