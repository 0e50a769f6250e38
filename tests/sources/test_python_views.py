"""What Python applications answer at /robots.txt. The tables agree with real Django, Flask, FastAPI and Sphinx."""

import pytest

from tests.support import CLOSED_ADMIN

BLOCKED = "--expect=/admin must be blocked for Googlebot"
OPEN = "User-agent: *\nAllow: /\n"
TEXT = repr(CLOSED_ADMIN)
TEMPLATE, STATIC = {"templates/robots.txt": CLOSED_ADMIN}, {"static/robots.txt": CLOSED_ADMIN}
PROCFILE = {"Procfile": "web: gunicorn app:app\n"}

SETTINGS = """import os
from pathlib import Path
BASE_DIR = Path(__file__).resolve().parent.parent
SECRET_KEY, ALLOWED_HOSTS, STATIC_URL = "a", ["*"], "/static/"
ROOT_URLCONF = "web.urls"
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "pages"]
MIDDLEWARE = ["django.middleware.common.CommonMiddleware"]
TEMPLATES = [{
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "DIRS": [os.path.join(BASE_DIR, "templates")],
    "APP_DIRS": True,
    "OPTIONS": {"context_processors": ["django.template.context_processors.request"]},
}]
"""
IMPORTS = """import textwrap
from django.conf import settings
from django.conf.urls.i18n import i18n_patterns
from django.contrib.auth.decorators import login_not_required, login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.template import loader
from django.urls import include, path, re_path
from django.views.decorators.cache import cache_page
from django.views.generic import RedirectView, TemplateView
from django.views.static import serve
page = TemplateView.as_view(template_name="robots.txt")
"""
ROUTE = 'path("robots.txt", page)'
LOGIN = """MIDDLEWARE += [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
]"""
WHITENOISE = 'MIDDLEWARE.insert(0, "whitenoise.middleware.WhiteNoiseMiddleware")\nWHITENOISE_ROOT = {}'


def django(patterns=ROUTE, code="", settings=""):
    return {
        "manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "web.settings")\n',
        "web/__init__.py": "",
        "web/settings.py": f"{SETTINGS}{settings}\n",
        "web/urls.py": f"{IMPORTS}{code}\nurlpatterns = [{patterns}]\n",
        "pages/__init__.py": "",
    }


def view(*lines, code="", settings=""):
    body = "".join(f"    {line}\n" for line in lines)
    return django('path("robots.txt", robots)', f"{code}\ndef robots(request):\n{body}", settings)


def says(expression, code=""):
    return view(f"return HttpResponse({expression})", code=code)


def pages(patterns=ROUTE):
    return {"pages/urls.py": f"{IMPORTS}urlpatterns = [{patterns}]\n"}


def flask(code, options=""):
    return {
        "requirements.txt": "Flask\n",
        "app.py": f"from flask import *\napp = Flask(__name__{options})\n{code}\n",
    }


def route(result, owner="app", path="/robots.txt"):
    return f"@{owner}.get({path!r})\ndef robots():\n    return {result}\n"


def blueprint(own="", given=""):
    seo = f"from flask import Blueprint\nbp = Blueprint('seo', __name__{own})\n{route(TEXT, 'bp')}"
    return flask(f"import seo\napp.register_blueprint(seo.bp{given})") | {"seo.py": seo}


def fastapi(code, options=""):
    imports = "from fastapi import APIRouter, FastAPI\nfrom fastapi.responses import FileResponse, PlainTextResponse\n"
    imports += "from fastapi.staticfiles import StaticFiles\n"
    return {"requirements.txt": "fastapi\n", "app.py": f"{imports}app = FastAPI({options})\n{code}\n"}


def router(own="", given=""):
    return fastapi(f"seo = APIRouter({own})\n{route(PLAIN, 'seo')}app.include_router(seo{given})")


def sphinx(config):
    return {"docs/conf.py": config, "docs/index.rst": "A\n=\n"}


def switch(test):
    return {
        "templates/robots.txt": f"User-agent: *\n{{% if {test} %}}Allow{{% else %}}Disallow{{% endif %}}: /admin\n"
    }


PLAIN = f"PlainTextResponse({TEXT})"
MOUNT = "app.mount('/', StaticFiles(directory='static'))\n"
ANY_NAME = "@app.get('/<name>')\ndef a(name):\n    return app.send_static_file(name)\n"
WRAPPED = "app.wsgi_app = WhiteNoise(app.wsgi_app, root='static/')"
IF_LIVE = ("if not settings.IS_OPEN:", f"    return HttpResponse({TEXT})", f"return HttpResponse({OPEN!r})")

# Each of these closes /admin.
SERVED = [
    flask("if __name__ == '__main__':\n    app.run()\n" + route(TEXT)) | PROCFILE,
    flask(route(TEXT) + "app.wsgi_app = DispatcherMiddleware(app.wsgi_app, {'/metrics': metrics_app})"),
    fastapi(route(PLAIN).replace("robots()", "robots(request: Request, page=1)")),
    says(TEXT),
    says(f"b{TEXT}"),
    says("'User-agent: *\\n'  # a comment\n 'Disallow: /admin\\n'"),
    says("textwrap.dedent('''\\\n        User-agent: *\n\n        Disallow: /admin\n    ''')"),
    says("'''\nUser-agent: *\nDisallow: /admin\n'''.lstrip().encode('utf-8')"),
    says("f'User-agent: *\\nDisallow: {PATH}\\nSitemap: {request.build_absolute_uri()}'", "PATH = '/admin'"),
    says("rules.TEXT", "from pages import rules") | {"pages/rules.py": f"TEXT = {TEXT}"},
    view("text = 'User-agent: *\\n'", "text += 'Disallow: /admin'", "return HttpResponse(text)"),
    view("a = ['User-agent: *']", "a.append('Disallow: /admin')", "return HttpResponse('\\n'.join(a))"),
    view(f"response = HttpResponse({TEXT}, status=200)", "response['Vary'] = 'Host'", "return response"),
    view(*IF_LIVE, settings="IS_OPEN = False"),
    view("return render(request, 'robots.txt', {'is_open': False})") | switch("is_open"),
    view("return render(request, 'robots.txt', dict(request.GET))") | TEMPLATE,
    view("return HttpResponse(loader.get_template('robots.txt').render())") | TEMPLATE,
    view("return HttpResponse(loader.render_to_string('seo/a.html'))")
    | {"templates/seo/a.html": CLOSED_ADMIN},
    view("return FileResponse(open(settings.BASE_DIR / 'static' / 'robots.txt', 'rb'))") | STATIC,
    view("with open('static/robots.txt') as file:", "    return HttpResponse(file.read())") | STATIC,
    view("return HttpResponse((settings.BASE_DIR / 'static/robots.txt').read_text())") | STATIC,
    django(f'path("robots.txt", lambda request: HttpResponse({TEXT}))'),
    django('path("robots.txt", cache_page(60)(page))') | TEMPLATE,
    django('path("robots.txt/", page)') | TEMPLATE,
    django(f'path("<slug:name>", page), path("<int:pk>/", include("django.contrib.auth.urls")), {ROUTE}')
    | TEMPLATE,
    django('path("", include("pages.urls"))') | pages() | {"pages/templates/robots.txt": CLOSED_ADMIN},
    django(f'path("", include(([{ROUTE}], "seo")))') | TEMPLATE,
    django(f"*i18n_patterns({ROUTE}, prefix_default_language=False)") | TEMPLATE,
    django(f"*i18n_patterns({ROUTE})", "", "MIDDLEWARE += ['django.middleware.locale.LocaleMiddleware']")
    | TEMPLATE,
    django('path("robots.txt", login_not_required(page))', "", LOGIN) | TEMPLATE,
    django(r're_path(r"^(?P<path>robots\.txt)$", serve, {"document_root": settings.BASE_DIR / "static"})')
    | STATIC,
    django(
        'path("robots.txt", Robots.as_view())',
        "class Robots(TemplateView):\n    template_name = 'robots.txt'",
    )
    | TEMPLATE,
    django("", "", LOGIN + "\n" + WHITENOISE.format("BASE_DIR / 'static'")) | STATIC,
    django() | switch("settings.DEBUG"),
    django() | switch("request.META_HTTP_HOST == 'a.com'"),
    django('path("robots.txt", RedirectView.as_view(url="/static/robots.txt"))') | STATIC,
    flask(route(TEXT)),
    flask(route(f"{TEXT}, 200, {{'Content-Type': 'text/plain'}}")),
    flask(route(f"make_response({TEXT})") + route(repr(OPEN)).replace("def robots", "def later")),
    flask(route("send_from_directory('static', 'robots.txt')")) | STATIC,
    flask(route("send_file('seo/rules.txt')")) | {"seo/rules.txt": CLOSED_ADMIN},
    flask(route("redirect(url_for('static', filename='robots.txt'))")) | STATIC,
    flask(f"app.add_url_rule('/robots.txt', 'robots', lambda: {TEXT})"),
    flask("", ", static_url_path='', static_folder='www'") | {"www/robots.txt": CLOSED_ADMIN},
    flask("app.config['IS_OPEN'] = False\n" + route("render_template('robots.txt')"))
    | switch("config.IS_OPEN"),
    flask("app.config.update(A=0)\n" + route("render_template('robots.txt', a=app.config['A'])"))
    | switch("a"),
    flask(
        "import os\n@app.route('/robots.txt')\ndef robots():\n"
        "    name = os.path.join(app.root_path, 'static', 'robots.txt')\n"
        "    if not os.path.exists(name):\n        abort(404)\n    return send_file(name)"
    )
    | STATIC,
    flask("") | {"main.py": "from app import app\n" + route(TEXT)},
    django() | TEMPLATE | {"manage.py": ""},
    django(settings="MIDDLEWARE.insert(1, 'a.B')\nMIDDLEWARE.extend(['a.C'])") | TEMPLATE,
    django("*urls.urlpatterns, path('', include(urls))", "from pages import urls") | pages() | TEMPLATE,
    django(
        'path("robots.txt", Robots.as_view())',
        f"class Robots(View):\n  def get(self, request):\n    return HttpResponse({TEXT})",
    ),
    view("try:", f"    return HttpResponse({TEXT})", "except OSError:", "    raise Http404"),
    view("return serve(request, 'robots.txt', settings.BASE_DIR / 'static')") | STATIC,
    view("return FileResponse((Path(__file__).parents[1] / 'static/robots.txt').open())") | STATIC,
    view("return FileResponse(open(os.path.dirname(__file__) + '/robots.txt'))")
    | {"web/robots.txt": CLOSED_ADMIN},
    view("return FileResponse(open(os.path.join(folder(), 'robots.txt')))") | STATIC,
    flask(route(f"Response({TEXT}, 200)")),
    flask(ANY_NAME) | STATIC,
    flask(ANY_NAME.replace("<name>", '<any("robots.txt", "humans.txt"):name>')) | STATIC,
    flask("a = Blueprint('a', __name__, static_url_path='', static_folder='static')") | STATIC,
    flask(WRAPPED) | STATIC,
    django('re_path(r"^(?P<path>.*)$", serve, {"document_root": settings.BASE_DIR / "static"})') | STATIC,
    fastapi(route(PLAIN) + route("1", path="/{name}")),
    blueprint(),
    blueprint(", url_prefix='/seo'", ", url_prefix='/'"),
    fastapi(route(PLAIN)),
    fastapi(route(TEXT), "default_response_class=PlainTextResponse"),
    fastapi(route("FileResponse('static/robots.txt')")) | STATIC,
    fastapi(MOUNT) | STATIC,
    router(),
    {
        "app.py": "from starlette.applications import Starlette\nfrom starlette.responses import PlainTextResponse\n"
        f"from starlette.routing import Route\napp = Starlette(routes=[Route('/robots.txt', lambda request: {PLAIN})])"
    },
    sphinx("html_extra_path = ['robots.txt']") | {"docs/robots.txt": CLOSED_ADMIN},
    sphinx("html_extra_path = []\nhtml_extra_path.append('_extra')")
    | {"docs/_extra/robots.txt": CLOSED_ADMIN},
]

# The files, and the one whose line keeps crawlers from the rules.
NOT_SERVED = [
    (django('path("pages/", include("pages.urls"))') | pages() | TEMPLATE, "pages/urls.py"),
    (django(f"*i18n_patterns({ROUTE})") | TEMPLATE, "web/urls.py"),
    (django('path("robots.txt/", page)', "", "APPEND_SLASH = False") | TEMPLATE, "web/urls.py"),
    (django('path("/robots.txt", page)') | TEMPLATE, "web/urls.py"),
    (django(ROUTE, "", LOGIN) | TEMPLATE, "web/settings.py"),
    (django('path("robots.txt", login_required(page))', "", LOGIN + "[:2]") | TEMPLATE, "web/urls.py"),
    (django("") | TEMPLATE | {"web/urls.py": "urlpatterns = []"}, "web/urls.py"),
    (django("") | STATIC | PROCFILE | {"web/urls.py": "urlpatterns = []"}, "web/urls.py"),
    (flask("") | STATIC | PROCFILE, "app.py"),
    (flask("") | TEMPLATE, "app.py"),
    (flask("") | STATIC | PROCFILE | {"test_app.py": flask(route(repr(OPEN)))["app.py"]}, "app.py"),
    (
        flask("import requests\nrequests.get('/robots.txt')  # app.get('/robots.txt')") | STATIC | PROCFILE,
        "app.py",
    ),
    (django("") | STATIC | {"Dockerfile": "CMD python manage.py runserver"}, "web/urls.py"),
    (django("", f"# {ROUTE}") | TEMPLATE, "web/urls.py"),
    (django() | TEMPLATE | {"web/production.py": f"from .settings import *\n{LOGIN}"}, "web/production.py"),
    (flask("") | {"robots.txt": CLOSED_ADMIN} | PROCFILE, "app.py"),
    (fastapi(MOUNT + route(PLAIN)), "app.py"),
    (flask(route(TEXT, path="/seo/robots.txt")), "app.py"),
    (blueprint(", url_prefix='/seo'"), "seo.py"),
    (blueprint("", ", url_prefix='/seo'"), "seo.py"),
    (fastapi(route(TEXT)), "app.py"),
    (fastapi(MOUNT.replace("'/'", "'/static'")) | STATIC | PROCFILE, "app.py"),
    (router("prefix='/seo'"), "app.py"),
    (router("", ", prefix='/api'"), "app.py"),
    (fastapi(f"api = FastAPI()\n{route(PLAIN, 'api')}app.mount('/api', api)"), "app.py"),
    (
        sphinx("html_static_path = ['_static']") | {"docs/_static/robots.txt": CLOSED_ADMIN},
        "docs/_static/robots.txt",
    ),
    (sphinx("") | {"docs/robots.txt": CLOSED_ADMIN}, "docs/robots.txt"),
]

# The files, the one that closes /admin, and the one that loses to it.
RIVALS = [
    (django() | TEMPLATE, "pages/templates/robots.txt"),
    (says(TEXT), "templates/robots.txt"),
    (django(ROUTE, "", WHITENOISE.format("BASE_DIR / 'static'")) | STATIC, "templates/robots.txt"),
    (flask(route(TEXT), ", static_url_path=''"), "static/robots.txt"),
    (fastapi(route(PLAIN) + MOUNT), "static/robots.txt"),
    (flask(route("render_template('robots.txt')") + WRAPPED) | STATIC, "templates/robots.txt"),
]

START = "if __name__ == '__main__':\n    app.run()\n"
UNDECIDED = [
    (
        flask(START + route(TEXT)) | {"Procfile": "web: python app.py"},
        "after the line that starts the server",
    ),
    (flask("app.config['BASIC_AUTH_FORCE'] = True\n" + route(TEXT)), "behind a login"),
    (
        flask(route(TEXT) + "app.wsgi_app = DispatcherMiddleware(a, {'/shop': app.wsgi_app})"),
        "under a prefix",
    ),
    (fastapi(route(PLAIN).replace("robots()", "robots(request)")), "FastAPI answers 422"),
    (
        flask(
            "app.config['A'] = 0\ndef later():\n    app.config['A'] = 1\n"
            + route("render_template('robots.txt')")
        )
        | switch("config.A"),
        "config.A",
    ),
    (says("load()", "from elsewhere import load"), "`load()` in web/urls.py is not known"),
    (says("'User-agent: *\\nDisallow: ' + request.GET['a']"), "is not known without running it"),
    (says("'User-agent: *\\nDisallow: {:>9}'.format('/admin')"), "is not known without running it"),
    (says(f"{TEXT}, status=404"), "is its status"),
    (view(f"a = HttpResponse({TEXT})", "a.status_code = 404", "return a"), "is not known"),
    (view(f"a = [{TEXT}]", "change(a)", "return HttpResponse(''.join(a))"), "is not known"),
    (
        view(f"a = [{TEXT}]", "for b in c:", "    a.append(b)", "return HttpResponse(''.join(a))"),
        "is not known",
    ),
    (view("pass"), "returns nothing"),
    (
        view(f"a = {TEXT}", "match b:", "    case 1:", "        a = ''", "return HttpResponse(a)"),
        "is not known",
    ),
    (view("return render(request, name())") | TEMPLATE, "`name()` in web/urls.py is not known"),
    (view("return FileResponse(open(name()))") | STATIC, "`name()` in web/urls.py is not known"),
    (view("raise Http404"), "can end the view"),
    (view(*IF_LIVE, settings="IS_OPEN = os.environ.get('A')"), "decides the answer"),
    (view(*IF_LIVE, settings="IS_OPEN = False\nfrom .local_settings import *"), "decides the answer"),
    (
        django('path("robots.txt", include("robots.urls"))'),
        "django-robots, which takes its rules from the database",
    ),
    (django('path("robots.txt", include("other.urls"))'), "not in the repository"),
    (django('path("robots.txt", robots)', "from other import robots"), "not in the repository"),
    (django('path("robots.txt", only_live(page))') | TEMPLATE, "can change what the view answers"),
    (django(f'path("<name>", page), {ROUTE}') | TEMPLATE, "before the pattern that names it"),
    (django("*extra", f"extra = []\nif settings.A:\n    extra += [{ROUTE}]") | TEMPLATE, "under a condition"),
    (django("") | pages() | TEMPLATE, "no include leads to it"),
    (
        django('path("a/", include("pages.urls")), path("", include("cms.urls"))') | pages(),
        "is at /a/robots.txt",
    ),
    (django(), "needs robots.txt"),
    (
        django('path("robots.txt", RedirectView.as_view(url="https://a.com/robots.txt"))'),
        "where it redirects to",
    ),
    (django(ROUTE, "", "MIDDLEWARE += ['a.LoginRequiredMiddleware']") | TEMPLATE, "can ask for a login"),
    (django(ROUTE, "", WHITENOISE.format("os.environ['A']")) | TEMPLATE, "WhiteNoise serves"),
    (django(ROUTE, "def (") | TEMPLATE, "cannot parse web/urls.py"),
    (django(ROUTE, "", "a = " + "[" * 500) | TEMPLATE, "web/settings.py"),
    (django(ROUTE, "", "#" * (1 << 20)) | TEMPLATE, "larger than 1 MiB"),
    (
        says("a0", "a25 = 'a' * 9\n" + "\n".join(f"a{n - 1} = a{n} + a{n}" for n in range(25, 0, -1))),
        "more steps",
    ),
    (says("a.A", "from pages import a") | {"pages/a.py": "from .a import A"}, "nested more deeply"),
    (view("return render(request, 'robots.txt', context())") | switch("is_open"), "it holds when"),
    (flask("if app.debug:\n    " + route(TEXT).replace("\n", "\n    ")), "under a condition"),
    (flask(route(f"{TEXT}, 503")), "is its status"),
    (
        flask(
            "app.config['A'] = 0\napp.config.from_prefixed_env()\n" + route("render_template('robots.txt')")
        )
        | switch("config.A"),
        "it holds when",
    ),
    (blueprint("", ", url_prefix=PREFIX"), "is computed"),
    (blueprint() | flask(""), "nothing in sight adds it"),
    (flask("def add(api):\n    " + route(TEXT, "api").replace("\n", "\n    ")), "its prefix is not known"),
    (router("dependencies=[Depends(current_user)]"), "can keep the request"),
    (fastapi("app = make_app()\n" + route(TEXT)), "returns a bare string"),
    (flask(route(TEXT, path="/a/robots.txt"), ", static_url_path=''"), "is at /a/robots.txt"),
    (fastapi("app.mount('/', other)\n" + route(PLAIN)), "before the route that names it"),
    (flask("") | STATIC, "a server in front may"),
    (flask("") | STATIC | PROCFILE | {"deploy/nginx.conf": "server {}"}, "a server in front may"),
    (django('path("", include("cms.urls"))') | TEMPLATE, "one for other paths may"),
    (django('re_path(r"^.*$", page)') | STATIC, "one for other paths may"),
    (flask(ANY_NAME.replace("app.send_static_file", "render_template")) | STATIC, "one for other paths may"),
    (flask("", ", static_url_path='', static_folder='www'") | STATIC, "one for other paths may"),
    (
        flask(route("app.send_static_file('robots.txt')"), ", static_folder='www'") | STATIC,
        "needs robots.txt",
    ),
    (
        flask(route("render_template('robots.txt')"), ", template_folder='views'") | TEMPLATE,
        "needs robots.txt",
    ),
    (STATIC | {"a/app.py": flask(route("send_file('static/robots.txt')"))["app.py"]}, "needs robots.txt"),
    (flask("") | {"seo.py": "from app import app\n" + route(TEXT)}, "nothing imports"),
    (
        blueprint() | flask("import seo\nif app.debug:\n    app.register_blueprint(seo.bp)"),
        "under a condition",
    ),
    (flask(route(TEXT).replace("txt'", "txt', subdomain='api'")), "can keep the request"),
    (flask(f"A = {TEXT}\ndef load():\n    global A\n    A = ''\n" + route("A")), "is not known"),
    (fastapi(route(PLAIN).replace("()", "(user=Depends(current_user))")), "can ask for a login"),
    (fastapi(route(TEXT).replace("txt'", "txt', status_code=404")), "is its status"),
    (
        fastapi(f"a = APIRouter()\n{route('1', 'a', '/{b}')}app.include_router(a)\n{route(PLAIN)}"),
        "before the route",
    ),
    (fastapi(route("1", path="/{name}") + MOUNT) | STATIC, "one for other paths may"),
    (view(f"return {TEXT}"), "is no HttpResponse"),
    (
        django('path("robots.txt", require_http_methods(["POST"])(page))') | TEMPLATE,
        "can change what the view",
    ),
    (
        django(ROUTE, "", "MIDDLEWARE += ['lockdown.middleware.LockdownMiddleware']") | TEMPLATE,
        "can ask for a login",
    ),
    (
        django(ROUTE, "", "if os.environ['A']:\n " + LOGIN + "  # robots.txt") | TEMPLATE,
        "can ask for a login",
    ),
    (says("'User-agent: %s' % '*'"), "is not known without running it"),
    (flask("") | STATIC | {"Procfile": "web: bin/start-nginx gunicorn app:app"}, "a server in front may"),
    (django() | {"other/templates/robots.txt": CLOSED_ADMIN}, "needs robots.txt"),
    (says(f"{TEXT} if is_live() else ''"), "`is_live()` in web/urls.py decides"),
    (fastapi(route("{}", path="/{name}") + route(PLAIN)), "before the route that names it"),
    (sphinx("html_extra_path = folders()") | {"docs/robots.txt": CLOSED_ADMIN}, "is computed"),
    (sphinx("if a:\n    html_extra_path = ['.']") | {"docs/robots.txt": CLOSED_ADMIN}, "under a condition"),
]


def loud(project, *argv):
    findings = project.run("--format=json", *argv).json["findings"]
    return [finding for finding in findings if finding["severity"] != "notice"]


def places(project, *argv):
    return [(finding["path"], finding["rule"]) for finding in loud(project, *argv)]


@pytest.mark.parametrize("files", SERVED, ids=range(len(SERVED)))
def test_what_is_served_is_proved(project, files):
    report = project.lay(files).run("--format=json", BLOCKED).json
    assert [finding for finding in report["findings"] if finding["severity"] != "notice"] == []
    assert [source["served"] for source in project.run("show", "--format=json").json["sources"]] == ["yes"]


@pytest.mark.parametrize(("files", "cause"), NOT_SERVED, ids=range(len(NOT_SERVED)))
def test_what_is_not_served_gets_a_warning_at_the_cause(project, files, cause):
    assert places(project.lay(files)) == [(cause, "file-not-served")]
    assert project.run(BLOCKED).code == 1


@pytest.mark.parametrize(("files", "loser"), RIVALS, ids=range(len(RIVALS)))
def test_the_loser_is_not_judged(project, files, loser):
    assert places(project.lay(files | {loser: OPEN}), BLOCKED) == [(loser, "competing-sources")]


@pytest.mark.parametrize(("files", "reason"), UNDECIDED, ids=range(len(UNDECIDED)))
def test_anything_more_is_undecided(project, files, reason):
    (finding,) = loud(project.lay(files), BLOCKED)
    assert finding["rule"] == "expectation-undecided" and reason in finding["message"]


def before_request(*lines, owner="app"):
    return f"@{owner}.before_request\ndef first():\n" + "".join(f"    {line}\n" for line in lines)


def guarded(test):
    return flask(before_request(f"if {test}:", "    return redirect('/login')") + route(TEXT))


def middleware(*lines, start="class Login:\n  def __call__(self, request):\n", settings=""):
    code = start + "".join(f"    {line}\n" for line in lines)
    return (
        django(settings=f"MIDDLEWARE += ['web.login.Login']\n{settings}") | TEMPLATE | {"web/login.py": code}
    )


ANONYMOUS = ("if not request.user.is_authenticated:", "    return redirect('/login')")
UNLESS_PUBLIC = (
    "if not request.user.pk and not any(re.match(url, request.path) for url in settings.PUBLIC):",
    "    return redirect('/login')",
)
CHECK = "def check():\n    if 'user' not in session:\n        abort(401)\n"
NO_COOKIE = "    if request.cookies.get('a') is None:\n        raise HTTPException(401)\n"
OTHER_BLUEPRINT = "admin = Blueprint('admin', __name__)\n"


@pytest.mark.parametrize(
    ("files", "is_in_the_way"),
    [
        (guarded("'user' not in session"), True),
        (guarded("current_user.is_anonymous and request.endpoint not in ('login', 'static')"), True),
        (guarded("request.path == '/robots.txt'"), True),
        (guarded("not session.get('a') and request.endpoint not in {'login', 'robots'}"), False),
        (guarded("not g.user and request.path.startswith(('/admin', '/api'))"), False),
        (guarded("not g.user and ('/admin' in request.path or request.blueprint == 'admin')"), False),
        (guarded("request.method == 'POST' and request.form['a'] != session['token']"), False),
        (guarded("not request.is_secure"), False),
        (guarded("current_user.is_authenticated and not current_user.is_confirmed"), False),
        (flask(before_request("if session.get('a'):", "    return", "abort(401)") + route(TEXT)), True),
        (flask(before_request("if request.is_secure:", "    return", "abort(403)") + route(TEXT)), False),
        (flask(before_request(*ANONYMOUS), ", static_url_path=''") | STATIC, True),
        (flask(OTHER_BLUEPRINT + before_request(*ANONYMOUS, owner="admin") + route(TEXT)), False),
        (middleware(*ANONYMOUS), True),
        (middleware(*ANONYMOUS, start="def Login(get_response):\n  def run(request):\n"), True),
        (middleware(*ANONYMOUS, settings="IGNORABLE_404_URLS = ['/robots.txt']"), True),
        (middleware(*UNLESS_PUBLIC, settings="PUBLIC = ['/robots.txt']"), False),
        (middleware(*UNLESS_PUBLIC, settings="PUBLIC = ['/login']"), True),
        (middleware("if 'HTTP_AUTHORIZATION' not in request.META:", "    return self.deny()"), True),
        (guarded("request.path.split('/')[1] not in ('en', 'fr')"), True),
        (middleware("if not request.COOKIES:", "    a = self.get_response(request)", "    return a"), False),
        (middleware("if request.method == 'GET':", "    return self.cached(request)"), False),
        (guarded("request.path.endswith('/')"), False),
        (guarded("not g.user and re.match('/admin', request.path)"), False),
        (flask(CHECK + "app.before_request(check)\n" + route(TEXT)), True),
        (flask(CHECK + before_request("check()") + route(TEXT)), True),
        (flask(before_request("pass").replace("def", "@login_required\ndef") + route(TEXT)), True),
        (
            middleware(
                "if request.path in ['/robots.txt']:", "    return self.get_response(request)", *ANONYMOUS
            ),
            False,
        ),
        (middleware("return self.get_response(request)"), False),
        (
            fastapi(f"@app.middleware('http')\nasync def a(request, call_next):\n{NO_COOKIE}{route(PLAIN)}"),
            True,
        ),
        (
            fastapi(
                f"class A:\n  def dispatch(self, request):\n{NO_COOKIE}app.add_middleware(A)\n{route(PLAIN)}"
            ),
            True,
        ),
    ],
)
def test_a_middleware_that_asks_for_a_login(project, files, is_in_the_way):
    findings = loud(project.lay(files), BLOCKED)
    assert [finding["rule"] for finding in findings] == (["expectation-undecided"] if is_in_the_way else [])
    assert all("can redirect or refuse a crawler" in finding["message"] for finding in findings)


@pytest.mark.parametrize(("code", "is_closed"), [("", True), ("app.context_processor(values)\n", False)])
def test_a_flask_template_sees_only_what_it_is_given(project, code, is_closed):
    project.lay(flask(code + route("render_template('robots.txt')")) | switch("settings.ENV == 'production'"))
    assert (loud(project, BLOCKED) == []) == is_closed


def test_a_mount_beats_a_later_route(project):
    project.lay(fastapi(MOUNT + route(f"PlainTextResponse({OPEN!r})")) | STATIC)
    assert places(project, BLOCKED) == [("app.py", "competing-sources")]


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "textwrap.dedent('''\\\n  # café\n  User-agent: *\n  Disalow: /admin\n''')",
        "'\\n'.join([\n'# café',\n'User-agent: *',\n'Disalow: /admin',\n])",
        "(\n'# café\\n'\n'User-agent: *\\n'\n'Disalow: /admin\\n')",
        "f'''\n# {request.host}\nUser-agent: *\nDisalow: /admin\n'''",
    ],
)
def test_a_finding_is_on_its_line_of_the_code(project, text, line_end, start):
    files = flask("import textwrap\n" + route(text))
    code = start + files["app.py"].replace("\n", line_end)
    (finding,) = loud(project.lay(files | {"app.py": code}))
    assert code.splitlines()[finding["line"] - 1][finding["column"] - 1 :].startswith("Disalow")
    project.run("--fix")
    assert project.read("app.py") == code


@pytest.mark.parametrize(
    "files",
    [
        django(f'path("a", views.A.as_view()), {ROUTE}', "from pages import views")
        | TEMPLATE
        | {"pages/views.py": "("},
        django("", "", "STATIC_URL = '/'") | STATIC | PROCFILE,
        django(f're_path(r"{"(" * 30}.{"*)" * 30}x", page), re_path("(", page), {ROUTE}') | TEMPLATE,
        says(repr(CLOSED_ADMIN + "# \ud800")),
        flask("") | {"robots.txt": CLOSED_ADMIN, "index.html": ""} | PROCFILE,
        flask("")
        | {"web/package.json": '{"dependencies": {"gatsby": "5"}}', "web/static/robots.txt": CLOSED_ADMIN},
        sphinx("def setup(app):\n    copy('robots.txt')") | {"docs/robots.txt": CLOSED_ADMIN},
    ],
)
def test_nothing_is_claimed_without_firm_evidence(project, files):
    assert loud(project.lay(files), BLOCKED) == []


def test_each_application_is_checked(project):
    project.lay(
        {"shop/app.py": flask(route(TEXT))["app.py"], "blog/app.py": flask(route(repr(OPEN)))["app.py"]}
    )
    assert places(project, BLOCKED) == [("blog/app.py", "expectation-failed")]


def test_a_view_that_sends_what_a_front_end_builds(project):
    project.lay(flask(route("send_from_directory('dist', 'robots.txt')")) | {"index.html": ""})
    project.lay({"package.json": '{"devDependencies": {"vite": "6"}}', "public/robots.txt": CLOSED_ADMIN})
    assert loud(project, BLOCKED) == []


def test_productions_settings_say_nothing_of_staging(project):
    project.lay(view(*IF_LIVE, settings="IS_OPEN = False"))
    assert loud(project, BLOCKED + " in production") == []
    assert places(project, BLOCKED + " in staging") == [("web/urls.py", "expectation-undecided")]


def test_the_hook_checks_a_change_of_a_view(repo):
    repo.lay(says(TEXT) | {"robots-lint.toml": 'expect = ["/admin must be blocked for Googlebot"]'}).commit()
    assert any(stop.startswith("expectation-failed") for stop in repo.stage(says(repr(OPEN))).stops())
