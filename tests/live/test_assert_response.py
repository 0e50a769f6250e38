"""`assert_response`, with the real test clients of Django, Flask and Starlette."""

import asyncio
import gzip
from types import ModuleType

import django
import flask
import pytest
from django import http, test, urls
from django.conf import settings
from starlette import applications, responses, routing, testclient

import robots_lint
from tests.support import CLOSED, CLOSED_ADMIN, EXPECT_ADMIN

MOVED = "/moved/robots.txt"


def in_chunks(body):
    return (body[start : start + 5] for start in range(0, len(body), 5))


def django_get(view, client=test.Client, path="/robots.txt", **options):
    if not settings.configured:
        settings.configure(ALLOWED_HOSTS=["testserver"], SECRET_KEY="test")
        django.setup()
    routes = ModuleType("routes")
    routes.urlpatterns = [
        urls.path("robots.txt", view),
        urls.path(MOVED[1:], lambda request: http.HttpResponseRedirect("/robots.txt")),
    ]
    with test.override_settings(ROOT_URLCONF=routes):
        if client is test.Client:
            return client().get(path, **options)
        return asyncio.run(client().get(path))


def from_django(body, status, headers, is_streamed, path, follows):
    def view(request):
        data = body(request.build_absolute_uri("/"))
        if is_streamed:
            return http.StreamingHttpResponse(in_chunks(data), status=status, headers=headers)
        return http.HttpResponse(data, status=status, headers=headers)

    return django_get(view, path=path, follow=follows)


def from_flask(body, status, headers, is_streamed, path, follows):
    def view():
        data = body(flask.request.host_url)
        return flask.Response(in_chunks(data) if is_streamed else data, status, headers)

    app = flask.Flask(__name__)
    app.add_url_rule("/robots.txt", "robots", view)
    app.add_url_rule(MOVED, "moved", lambda: flask.redirect("/robots.txt"))
    return app.test_client().get(path, follow_redirects=follows)


def from_starlette(body, status, headers, is_streamed, path, follows):
    def view(request):
        data = body(str(request.base_url))
        if is_streamed:
            return responses.StreamingResponse(in_chunks(data), status, headers)
        return responses.Response(data, status, headers)

    moved = routing.Route(MOVED, lambda request: responses.RedirectResponse("/robots.txt"))
    client = testclient.TestClient(applications.Starlette(routes=[routing.Route("/robots.txt", view), moved]))
    request = client.build_request("GET", path)
    return client.send(request, stream=is_streamed, follow_redirects=follows)


@pytest.fixture(params=[from_django, from_flask, from_starlette])
def framework(request):
    return request.param


@pytest.fixture(params=["whole", "streamed"])
def get(request, framework, project):
    project.write("robots-lint.toml", EXPECT_ADMIN)

    def ask(content, status=200, path="/robots.txt", follows=False, **headers):
        def body(own_url):
            return content if isinstance(content, bytes) else content.replace("$SELF/", own_url).encode()

        headers = {
            name.replace("_", "-"): value
            for name, value in ({"content_type": "text/plain"} | headers).items()
        }
        return framework(body, status, headers, request.param == "streamed", path, follows)

    return ask


def test_a_sound_view(get, project):
    project.write("robots-lint.toml", EXPECT_ADMIN + 'site = "https://a.com"\nfail-on = "warning"')
    response = get(CLOSED_ADMIN + "Sitemap: $SELF/sitemap.xml\n")
    assert [robots_lint.assert_response(response) for _ in range(2)] == [None, None]
    robots_lint.assert_response(get(gzip.compress(CLOSED_ADMIN.encode()), content_encoding="gzip"))


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("User-agent: *\nDisallow: /cart\n", 200, "/admin must be blocked for Googlebot, but"),
        (CLOSED, 200, "blocks the whole site"),
        (CLOSED_ADMIN, 503, "answers 503"),
        (CLOSED_ADMIN, 404, "answers 404"),
        (CLOSED_ADMIN, 401, "answers 401"),
        ("<!doctype html><p>\x1b[2J", 200, "HTML content"),
    ],
)
def test_a_wrong_view(get, body, status, words):
    with pytest.raises(robots_lint.ExpectationError, match=words):
        robots_lint.assert_response(get(body, status), environment="production")


def test_redirects(get):
    robots_lint.assert_response(get(CLOSED_ADMIN, path=MOVED, follows=True))
    with pytest.raises(robots_lint.ExpectationError, match="redirects to"):
        robots_lint.assert_response(get("", 500, path=MOVED, follows=True))
    with pytest.raises(robots_lint.ExpectationError, match="follow_redirects=True"):
        robots_lint.assert_response(get(CLOSED_ADMIN, path=MOVED))


def test_environments_and_paths(get, project):
    config = project.write("web/robots-lint.toml", 'expect = ["/* must be blocked for * in staging"]')
    robots_lint.assert_response(get(CLOSED), environment="staging", config=config)
    with pytest.raises(robots_lint.ExpectationError, match="in staging"):
        robots_lint.assert_response(get(CLOSED_ADMIN), "staging", path=config.parent)
    with pytest.raises(ValueError, match="unknown environment"):
        robots_lint.assert_response(get(CLOSED), "stagign")


def test_an_asynchronous_stream_of_django(project):
    project.write("robots-lint.toml", EXPECT_ADMIN)

    async def lines():
        yield CLOSED_ADMIN

    async def view(request):
        return http.StreamingHttpResponse(lines(), content_type="text/plain")

    async def inside_a_loop(response):
        robots_lint.assert_response(response)

    asyncio.run(inside_a_loop(django_get(view, test.AsyncClient)))
    response = django_get(lambda request: http.StreamingHttpResponse([CLOSED]))
    response.getvalue()
    with pytest.raises(robots_lint.ExpectationError, match="read already"):
        robots_lint.assert_response(response)


def test_what_is_no_response():
    with pytest.raises(TypeError, match="not bytes"):
        robots_lint.assert_response(b"User-agent: *")


def test_a_crawler_that_the_user_names_is_not_taken_for_one_from_a_block_list(project):
    project.lay({"robots.txt": CLOSED_ADMIN, "robots-lint.toml": EXPECT_ADMIN})
    with pytest.raises(robots_lint.ExpectationError, match="/admin is allowed") as failure:
        robots_lint.assert_response(django_get(lambda _: http.HttpResponse("User-agent: *\nDisallow: /a/\n")))
    assert "ends search crawling" not in str(failure.value)
