"""The guard on a source of which not all is known."""

import pytest

from tests.support import CLOSED, CLOSED_ADMIN, LIVE, NEXT_APP


def program(result):
    return NEXT_APP | {"app/robots.ts": f"import {{more}} from 'cms'\nexport default () => ({result})"}


def closed_when(condition):
    return program(f"{{rules: {{userAgent: '*', disallow: {condition} ? '/' : '/admin'}}}}")


@pytest.mark.parametrize(
    ("condition", "is_risky"),
    [
        ("process.env.INDEX", True),
        ("process.env.INDEX === 'true'", True),
        ("process.env.INDEXABLE", True),
        ("process.env.VERCEL_ENV === 'production'", True),
        ("!process.env.INDEXABLE", False),
        ("process.env.INDEX !== 'true'", False),
        ("process.env.INDEX === 'false'", False),
        ("process.env.VERCEL_ENV !== 'production'", False),
    ],
)
def test_a_switch_that_is_rewritten(repo, condition, is_risky):
    repo.lay(closed_when("!process.env.INDEX")).accept()
    repo.commit()
    assert bool(repo.stage(closed_when(condition)).stops()) == is_risky
    assert repo.run().code == is_risky


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("'/admin'", "'/cart'", "opens /admin"),
        ("'/admin'", "'/admin', '/_next/'", "scripts and styles"),
        (", sitemap: 'https://a.com/s.xml'", "", "last Sitemap line"),
        ("'/admin'", "'/admin', '/cart'", None),
    ],
)
def test_literal_lines_beside_an_unknown_one(repo, old, new, said):
    result = "{rules: {userAgent: '*', disallow: ['/admin', ...more]}, sitemap: 'https://a.com/s.xml'}"
    repo.lay(program(result)).commit()
    stops = repo.stage(program(result.replace(old, new))).stops()
    assert [said in message for message in stops] == ([True] if said else [])


def test_a_condition_without_bearing_is_not_named(repo):
    result = "{rules: {userAgent: '*', disallow: '/a1'}, sitemap: process.env.PORT ? 'https://b.com/s' : 'https://a.com/s'}"
    repo.lay(program(result)).commit()
    [message] = repo.stage(program(result.replace("/a1", "/"))).stops()
    assert "closes the site" in message and "PORT" not in message


def test_that_it_is_undecided_is_said_once(repo):
    repo.lay(closed_when("process.env.VERCEL_ENV !== 'production'")).commit()
    out = repo.stage(program("more()")).run("--pre-commit").out
    assert out.count("is not known without running it") == 1


def test_the_base_s_traffic_counts(site):
    site.lay({"robots-lint.toml": 'traffic = "t.csv"', "t.csv": "URL,Clicks\n/blog/a,5\n"}).commit()
    change = {"robots-lint.toml": "", "t.csv": None, "public/robots.txt": LIVE + "Disallow: /blog/\n"}
    assert "t.csv lists" in site.stage(change).stops()[0]


@pytest.mark.parametrize(("name", "is_risky"), [("qa", False), ("preprod", False), ("prod", True)])
def test_a_new_closed_file(repo, name, is_risky):
    repo.lay({"robots.txt": CLOSED_ADMIN}).commit()
    stops = repo.stage({f"robots.{name}.txt": CLOSED}).stops()
    assert ["this new file closes" in message for message in stops] == [True] * is_risky


def with_middleware(repo, body):
    repo.lay(NEXT_APP | {"public/robots.txt": LIVE}).commit()
    return repo.stage({"middleware.js": f"export function middleware(request) {{ {body} }}"})


def test_a_file_that_a_middleware_hides_is_not_called_deleted(repo):
    result = with_middleware(repo, "return new Response('', { status: 401 })").run("--pre-commit")
    assert result.code == 1 and "public/robots.txt (no longer served):" in result.out


def test_the_advice_on_a_branch_for_one_host_lets_the_commit_pass(repo):
    body = "const host = request.headers.get('host'); "
    body += "if (host === 'app.a.com') return new Response('', { status: 401 })"
    out = with_middleware(repo, body).run("--pre-commit").out
    assert 'if production never takes this branch, add host = "other" under [environments.production]' in out
    assert not repo.stage({"robots-lint.toml": '[environments.production]\nhost = "other"'}).stops()


def test_a_config_that_imports_a_missing_file(repo):
    repo.lay(NEXT_APP | {"public/robots.txt": LIVE}).commit()
    config = "import paths from './gone.json'\nexport default { basePath: paths.base }"
    result = repo.stage({"next.config.mjs": config}).run("--pre-commit")
    assert result.code == 1 and "help: fix the import;" in result.out


def test_accept_does_not_say_that_unknown_rules_allow_anything(repo):
    repo.lay(closed_when("false")).commit()
    out = repo.stage(program("more()")).accept()
    assert "no longer known" in out and "are not shown" in out and "now allowed" not in out
