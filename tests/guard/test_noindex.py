"""A noindex on every page closes a site as robots.txt does."""

import pytest

from tests.support import CLOSED_ADMIN

HEADER = (
    '[build]\npublish = "public"\n\n[[headers]]\nfor = "{}"\n[headers.values]\nX-Robots-Tag = "noindex"\n'
)
EVERYWHERE = {"netlify.toml": HEADER.format("/*")}
LOCK = "robots-lint.lock"


@pytest.fixture
def site(repo):
    repo.lay({"public/robots.txt": CLOSED_ADMIN}).commit()
    return repo


def test_it_is_stopped_on_its_line_and_said_once(site):
    (message,) = site.stage(EVERYWHERE).stops()
    assert "puts noindex on every page" in message
    assert site.findings("--pre-commit") == [("netlify.toml", 7, "risky-change")]
    assert site.findings() == [("netlify.toml", 7, "site-noindex")]


def test_the_lock_holds_it_and_the_launch_needs_accept_too(site):
    site.stage(EVERYWHERE).accept()
    assert "noindex = true" in site.read(LOCK)
    assert site.stops() == site.findings() == []
    site.commit()
    (message,) = site.stage({"netlify.toml": None}).stops()
    assert "removes the noindex of every page" in message
    assert site.run().code == 1
    site.accept()
    assert "noindex" not in site.read(LOCK) and site.stops() == []


def test_a_plain_run_compares_it_with_the_lock(site):
    site.accept()
    assert site.lay(EVERYWHERE).findings() == [("netlify.toml", 7, "risky-change")]


def test_an_application_with_no_robots_txt_is_guarded_too(repo):
    layout = "export const metadata = {\n  robots: { index: %s },\n};\n"
    repo.lay(
        {"web/package.json": '{"dependencies": {"next": "15"}}', "web/app/layout.tsx": layout % "true"}
    ).commit()
    (message,) = repo.stage({"web/app/layout.tsx": layout % "false"}).stops()
    assert "puts noindex on every page" in message
    assert repo.findings("--pre-commit") == [("web/app/layout.tsx", 2, "risky-change")]
    assert repo.stage({"web/public/robots.txt": CLOSED_ADMIN}).stops() == []
    repo.lay({"web/public/robots.txt": None}).commit()
    assert repo.stage({"web/app/page.tsx": ""}).findings("--pre-commit") == []


def test_init_records_it_for_the_first_robots_txt(repo):
    layout = "export const metadata = { robots: { index: false } };"
    repo.lay({"package.json": '{"dependencies": {"next": "15"}}', "app/layout.tsx": ""}).commit()
    repo.stage({"app/layout.tsx": layout}).run("init")
    assert "noindex = true" in repo.read(LOCK)
    assert repo.stage({}).stops() == []


def test_a_section_is_not_the_site(site):
    assert site.stage({"netlify.toml": HEADER.format("/drafts/*")}).stops() == []


def test_it_changes_nothing_behind_a_closed_robots_txt(repo):
    repo.lay({"public/robots.txt": "User-agent: *\nDisallow: /\n"}).commit()
    assert repo.stage(EVERYWHERE).stops() == []


def test_an_old_one_is_not_repeated_at_each_commit(site):
    site.lay(EVERYWHERE).commit()
    site.stage({"netlify.toml": "# Netlify\n" + EVERYWHERE["netlify.toml"]})
    assert site.findings("--pre-commit") == []
