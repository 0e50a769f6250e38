"""With no config, the guard stops the risky change and no other."""

import json
from pathlib import Path

import pytest

from tests.support import CLOSED, CLOSED_ADMIN, LIVE, NEXT_APP, group, sitemap

CHANGES = [json.loads(line) for line in Path(__file__).with_name("changes.jsonl").read_text().splitlines()]
every_change = pytest.mark.parametrize("change", CHANGES, ids=lambda change: change["id"])


def program(disallow, condition="process.env.VERCEL_ENV === 'production'"):
    body = f"({{rules: {{userAgent: '*', disallow: {condition} ? {disallow} : '/'}}}})"
    return {"app/robots.ts": f"import {{paths}} from 'cms'\nexport default () => {body}"}


def template(condition, rules="Disallow: /admin"):
    return {
        "robots.txt.j2": f"User-agent: *\n{{% if {condition} %}}\n{rules}\n{{% else %}}\nDisallow: /\n{{% endif %}}\n"
    }


@every_change
def test_with_no_config(repo, change):
    repo.lay(change["before"]).commit()
    stops = repo.stage(change["after"]).stops()
    assert [message.partition(":")[0] for message in stops] == (["risky-change"] if change["risky"] else [])
    if change["risky"]:
        text = repo.run("--pre-commit").out
        assert text.startswith("error[risky-change]") and len(text.splitlines()) <= 8
        # The command in the help is the one that lets it through.
        repo.accept(*text.partition("`robots-lint accept")[2].partition("`")[0].split())
        assert repo.stops() == []


@every_change
def test_after_init(repo, change):
    repo.lay(change["before"])
    assert repo.run("init").code == 0
    repo.commit()
    stops = repo.stage(change["after"]).stops()
    if change["risky"]:
        assert any(message.startswith("risky-change") for message in stops)
    else:
        assert all(message.startswith("change-not-accepted") for message in stops)
        repo.accept()
        assert repo.stops() == []


@every_change
def test_the_lock_serves_as_a_base_does(repo, change):
    repo.lay(change["before"]).accept()
    repo.lay(change["after"])
    assert repo.run().code == change["risky"]


@pytest.mark.parametrize(
    ("added", "said"),
    [
        ("Disallow: /$", "closes the home page to @search and @social"),
        ("Disallow: /*#*", "closes the site to @search and @social"),
        ("Allow: /$\nDisallow: /", 'every URL that starts with "/" for @search'),
        ("\nUser-agent: Twitterbot\nDisallow: /", "closes the site to Twitterbot, so shared links"),
        ("\nUser-agent: Yandex\nDisallow: /", "closes the site to YandexBot"),
        ("\nUser-agent: Applebot\nDisallow: /", "out of the search results that Applebot crawls for"),
        ("Disallow: /\n\nUser-agent: Googlebot\nDisallow: /admin", "drop out of some search engines"),
        ("Disallow: /\n\nUser-agent: Bingbot\nDisallow: /admin", "to @search (but not Bingbot) and @social"),
        ("Disallow: /*/", 'every URL that matches "/*/"'),
        ("Disallow: /b", 'every URL that starts with "/b"'),
        ("Disallow: /*.js$", "blocks scripts for Googlebot"),
        ("Disallow: /*.xml$", "blocks the sitemap for Googlebot: /sitemap.xml"),
        ("Allow: /admin", "opens /admin to @search and @ai"),
        ("\nUser-agent: GPTBot\nAllow: /", "opens /admin to GPTBot, as a crawler with its own group"),
        ("Disallow: /t/", None),
        ("Disallow: /*?s=", None),
        ("Disallow: /b$", None),
        ("Allow: /admin/help", None),
        ("\nUser-agent: PetalBot\nDisallow: /", None),
        ("\nUser-agent: AhrefsBot\nCrawl-delay: 5\nDisallow: /*?", None),
    ],
)
def test_added_lines(site, added, said):
    stops = site.stage({"public/robots.txt": LIVE + added + "\n"}).stops()
    assert [said in message for message in stops] == ([True] if said else [])


@pytest.mark.parametrize(
    ("before", "after", "is_risky"),
    [
        ("/admin", "/admin/", False),
        ("/wp-admin/", "/xy", True),
        ("/internal/", "/xy", True),
        ("/*/admin/", "/xy", True),
        ("/*admin*", "/xy", True),
        ("*admin", "/xy", True),
        ("/*wp-admin/", "/xy", True),
        ("/*admin*", "/admin/", False),
        ("/*dashboard*", "/xy", True),
        ("/*badminton*", "/xy", False),
        ("/?q=admin/", "/xy", True),
        ("/admin.php", "/xy", True),
        ("/blog/internal-linking", "/xy", False),
        ("/badminton", "/xy", False),
        ("/*?", "/*?*", False),
    ],
)
def test_a_rule_for_another(repo, before, after, is_risky):
    repo.lay({"robots.txt": group([f"Disallow: {before}"])}).commit()
    assert bool(repo.stage({"robots.txt": group([f"Disallow: {after}"])}).stops()) == is_risky


def test_an_ai_crawler_that_is_let_in_must_not_get_the_back_office(repo):
    repo.lay({"robots.txt": CLOSED_ADMIN + group(["Disallow: /"], "GPTBot")}).commit()
    assert repo.stage({"robots.txt": CLOSED_ADMIN + group(["Allow: /"], "GPTBot")}).stops()
    assert not repo.stage({"robots.txt": CLOSED_ADMIN}).stops()


@pytest.mark.parametrize(
    ("after", "said"),
    [
        (group(["Disallow: /cart"]), "opens /admin/, /internal/ and /wp-admin/ to @search and @ai"),
        (
            group(["Disallow: /internal/", "Disallow: /wp-admin/"]) + group(["Allow: /"], "GPTBot"),
            "opens /internal/ and /wp-admin/ to GPTBot, and /admin/ to @search and @ai",
        ),
    ],
)
def test_one_finding_names_every_back_office_that_is_opened(repo, after, said):
    rules = ["Disallow: /admin/", "Disallow: /internal/", "Disallow: /wp-admin/"]
    repo.lay({"robots.txt": group(rules)}).commit()
    [message] = repo.stage({"robots.txt": after}).stops()
    assert said in message


def test_a_site_that_allows_only_a_few_pages_is_closed_too(repo):
    repo.lay({"robots.txt": group(["Allow: /$", "Disallow: /"])}).commit()
    assert not repo.stage({"robots.txt": group(["Allow: /$", "Allow: /about", "Disallow: /"])}).stops()
    assert "opens a closed site" in repo.stage({"robots.txt": group(["Allow: /$"])}).stops()[0]


def test_an_emptied_file(site):
    assert "no rules that crawlers can read" in site.stage({"public/robots.txt": ""}).stops()[0]


def test_two_accidents_are_two_findings(site):
    assert len(site.stage({"public/robots.txt": group(["Disallow: /cart"])}).stops()) == 2


def test_a_rule_that_is_added_to_each_group_is_one_finding(repo):
    def groups(*rules):
        return {"robots.txt": "".join(group(rules, agent) for agent in ("*", "Googlebot", "Bingbot"))}

    repo.lay(groups("Disallow: /cart")).commit()
    [message] = repo.stage(groups("Disallow: /cart", "Disallow: /*?")).stops()
    assert message.endswith("blocks every URL with a query for @search")


def test_urls_in_the_traffic_list_matter(site):
    site.lay({"robots-lint.toml": 'traffic = "pages.csv"', ".gitignore": "pages.csv"}).commit()
    site.write("pages.csv", "Top pages,Clicks\nhttps://a.com/blog/a?token=secret,5\n")
    [message] = site.stage({"public/robots.txt": LIVE + "Disallow: /blog/\n"}).stops()
    assert message.endswith("blocks 1 URL that pages.csv lists for @search: /blog/a?token=...")


def test_a_page_that_leaves_the_sitemap_can_be_blocked(repo):
    repo.lay(NEXT_APP | program("['/a1']") | {"public/sitemap.xml": sitemap(["https://a.com/old/"])}).commit()
    assert repo.stage(program("['/a1', '/old/']")).stops()
    assert not repo.stage({"public/sitemap.xml": sitemap(["https://a.com/"])}).stops()


@pytest.mark.parametrize(
    ("after", "said"),
    [
        (program("['/admin']", "true"), "opens a closed site to @search in staging"),
        (program("['/admin', ...paths]"), "no longer known"),
        (program("['/admin']", "process.env.LAUNCHED"), "closes the site to @search and @social when !"),
        (
            {"next.config.js": "module.exports = {basePath: '/docs'}"},
            "next.config.js puts the site under /docs/",
        ),
        ({"next.config.js": "module.exports = {basePath: process.env.BASE}"}, "no longer known"),
        ({"app/robots.ts": None, "robots.txt": CLOSED_ADMIN}, "can fetch everything: Next.js"),
        ({"app/robots.ts": None, "tests/fixtures/robots.txt": CLOSED_ADMIN}, "app/robots.ts is gone"),
        ({"public/robots.txt": CLOSED}, "closes the site"),
        (program("['/admin']", "process.env.CONTEXT === 'production'"), None),
        (program("['/admin', '/account/']"), None),
    ],
)
def test_a_program(repo, after, said):
    repo.lay(NEXT_APP | program("['/admin']")).commit()
    assert [said in message for message in repo.stage(after).stops()] == ([True] if said else [])


def test_an_undecided_program_is_judged_by_its_literal_rules(repo):
    repo.lay(NEXT_APP | program("['/admin', ...paths]")).commit()
    assert not repo.stage(program("['/admin', '/account', ...paths]")).stops()
    assert "closes the site" in repo.stage(program("['/', ...paths]")).stops()[0]


def test_a_setting_that_no_longer_renders_it(repo):
    repo.lay({"hugo.toml": "enableRobotsTXT = true", "layouts/robots.txt": LIVE}).commit()
    [message] = repo.stage({"hugo.toml": 'title = "a"'}).stops()
    assert "without its robots.txt" in message and "does not enable it" in message


@pytest.mark.parametrize(
    ("after", "is_risky"),
    [
        (template("is_live"), False),
        (template("is_live", "Disallow: /admin\nDisallow: /cart"), False),
        (template("is_live", "Disallow: /cart"), True),
        (template("live", "Disallow: /"), True),
        ({"robots.txt.j2": CLOSED_ADMIN}, True),
        ({"robots-lint.toml": "[environments.production]\nlive = true"}, False),
    ],
)
def test_a_switch_that_is_not_placed(repo, after, is_risky):
    repo.lay(template("live")).commit()
    assert bool(repo.stage(after).stops()) == is_risky


def test_a_new_source_can_have_a_closed_branch(repo):
    repo.commit()
    assert not repo.stage(template("live")).stops()


def test_the_staging_file(repo):
    repo.lay(NEXT_APP | {"public/robots.txt": CLOSED_ADMIN, "public/robots.staging.txt": CLOSED}).commit()
    assert "keeps staging out of search" in repo.stage({"public/robots.staging.txt": None}).stops()[0]
    assert not repo.stage({"public/robots.txt": None} | program("['/admin']")).stops()


def in_folder(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def test_a_monorepo(repo):
    app = NEXT_APP | {"public/robots.txt": LIVE}
    repo.lay(in_folder("a", app) | in_folder("b", NEXT_APP) | in_folder("c", app)).commit()
    assert not repo.stage(dict.fromkeys(in_folder("c", app))).stops()
    # The file leaves one site for another.
    assert (
        "a/public/robots.txt is gone"
        in repo.stage({"a/public/robots.txt": None, "b/public/robots.txt": LIVE}).stops()[0]
    )


def test_a_move_that_closes_is_one_finding(site):
    [message] = site.stage({"public/robots.txt": None, "static/robots.txt": CLOSED}).stops()
    assert "closes the site" in message


def test_committed_build_output_is_a_site_only_where_it_is_all_there_is(repo):
    repo.lay({"dist/robots.txt": LIVE}).commit()
    assert repo.stage({"dist/robots.txt": CLOSED}).stops()
    repo.lay({"dist/robots.txt": LIVE, "public/robots.txt": LIVE}).commit()
    assert not repo.stage({"dist/robots.txt": None}).stops()


@pytest.mark.parametrize(
    "config",
    [
        "guard = false",
        'fail-on = "never"',
        'exclude = "public"',
        '[rules]\nrisky-change = "off"',
        '[rules]\nrisky-change = "notice"',
        '[per-file-ignores]\n"public" = ["risky-change"]',
    ],
)
def test_a_change_is_judged_by_the_settings_of_its_base(site, config):
    assert site.stage({"public/robots.txt": CLOSED, "robots-lint.toml": config}).stops()
    site.lay({"public/robots.txt": LIVE}).commit()
    site.stage({"public/robots.txt": CLOSED})
    assert site.run("--pre-commit").code == 0


def test_strict_mode(site):
    site.lay({"robots-lint.toml": 'guard = "strict"'}).commit()
    assert not site.stage({"public/robots.txt": None, "static/robots.txt": "# moved\n" + LIVE}).stops()
    [message] = site.stage({"static/robots.txt": LIVE + "Disallow: /account/\n"}).stops()
    assert message.startswith("change-not-accepted: /account/ is now blocked for all crawlers")
    site.accept()
    assert not site.stops()


def test_a_plain_run_knows_of_no_change(site):
    site.write("public/robots.txt", CLOSED)
    assert (site.run().code, site.findings()) == (0, [("public/robots.txt", 2, "blocks-everything")])


def test_without_the_base_the_lock_serves_and_without_either_a_closed_site_is_an_error(site):
    assert site.findings("--base=gone") == [("public/robots.txt", 1, "base-not-found")]
    assert site.run("--base=gone").code == 0
    site.accept()
    site.write("public/robots.txt", LIVE + "Disallow: /*?\n")
    result = site.run("--base=gone")
    assert result.code == 1 and "robots-lint.lock is used instead" in result.out
    site.lay({"robots-lint.lock": None, "public/robots.txt": CLOSED})
    assert [rule for _, _, rule in site.findings("--base=gone")] == ["base-not-found", "risky-change"]
    site.write("robots-lint.toml", 'expect = ["/* must be blocked for *"]')
    assert site.run("--base=gone").code == 0


def test_the_guard_comes_first_in_every_format_and_an_accepted_risk_is_shown(site):
    site.stage({"public/robots.txt": "junk\n" + CLOSED})
    assert site.run("--base=HEAD").out.startswith("error[risky-change]")
    assert "title=risky-change" in site.run("--base=HEAD", "--format=github").out.splitlines()[0]
    site.write("public/robots.txt", CLOSED)
    site.accept()
    summary = site.run("--base=HEAD", "--format=markdown").out
    assert (
        "**Passed**" in summary
        and "accepts a risk in public/robots.txt: this change closes the site" in summary
    )


@pytest.mark.parametrize(
    ("operator", "disallow", "line"), [("!==", "/", 3), ("===", "/admin", 2)], ids=["rule", "condition"]
)
def test_closing_production_is_shown_on_the_line_that_was_edited(repo, operator, disallow, line):
    code = (
        "export default function robots() {\n"
        "  if (process.env.VERCEL_ENV %s 'production') return {rules: {userAgent: '*', disallow: '/'}}\n"
        "  return {rules: {userAgent: '*', disallow: '%s'}}\n}\n"
    )
    repo.lay({**NEXT_APP, "app/robots.ts": code % ("!==", "/admin")}).commit()
    repo.stage({"app/robots.ts": code % (operator, disallow)})
    assert f"--> app/robots.ts:{line}:" in repo.run("--pre-commit").out.partition("risky-change")[2][:200]
