"""`robots-lint logs`."""

from robots_lint.check.logs import LogInputs, check_logs
from robots_lint.check.plan import Options
from robots_lint.commands.parser import Parser, chosen_format, rule_levels
from robots_lint.reporters import console, crawl_table

_EPILOG = """formats, plain or gzipped:
  combined and vhost_combined (Apache, nginx), W3C (IIS, CloudFront), ALB,
  JSON lines (nginx, Caddy, Traefik, Cloudflare, Vercel, Docker),
  and any other with --log-format

examples:
  robots-lint logs access.log access.log.1.gz --ranges common-crawlers.json
  robots-lint logs access.log --log-format '$time_iso8601 $remote_addr "$request" $status "$http_user_agent"'

Exit status: 0 passed, 1 findings at the --fail-on level or above, 2 bad usage or input."""


def build_parser() -> Parser:
    parser = Parser(
        "logs", "Show who crawls, who is fake, who is refused, and where the crawl goes.", _EPILOG
    )
    add = parser.add_argument
    add("logs", nargs="+", metavar="LOG", help="an access log, or - for standard input")
    add(
        "--ranges",
        action="append",
        default=[],
        metavar="FILE",
        help="a crawler's published IP ranges, such as bingbot.json, or CRAWLER=FILE; repeatable",
    )
    add(
        "--trusted-proxy",
        action="append",
        default=[],
        metavar="NETWORK",
        help="trust X-Forwarded-For from this proxy or CDN, as from private addresses; repeatable",
    )
    add(
        "--log-format",
        action="append",
        default=[],
        metavar="FORMAT",
        help="the log_format from nginx.conf, if the log's format is not detected; repeatable",
    )
    add(
        "--robots",
        metavar="PATH",
        help="the site's robots.txt or the code that makes it; default: the repository's",
    )
    add("--host", metavar="NAME", help="leave out requests for other hosts; default: the config's site")
    parser.add_config()
    parser.add_levels()
    parser.add_report_format()
    parser.add_colour()
    return parser


def main(argv: list[str]) -> int:
    args = build_parser().parse_intermixed_args(argv)
    options = Options(rule_levels(args.rule), args.fail_on)
    inputs = LogInputs(
        args.logs, args.ranges, args.robots, args.config, args.host, args.log_format, args.trusted_proxy
    )
    found = check_logs(inputs, options, console.with_line_count)
    console.write(crawl_table.render(chosen_format(args.format), found, console.style(args.color)))
    return int(found.report.failed)
