"""Django: its settings, the URL patterns that lead to /robots.txt, and what a template can see."""

import ast
import os
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from robots_lint.files.paths import ROBOTS_TXT
from robots_lint.sources.deploy.deployments import run_time_variable
from robots_lint.sources.environments import PRODUCTION
from robots_lint.sources.frameworks.folder import CannotTell, FrameworkSite
from robots_lint.sources.frameworks.layers import Layer, Stage, may_intercept, unreadable
from robots_lint.sources.names import says_not_live
from robots_lint.sources.python.apps import (
    AppFolders,
    closed_context,
    files_named,
    files_with,
    refusal,
    served_folder,
    unrouted_layers,
    view_layers,
)
from robots_lint.sources.python.django_urls import UrlMatch, UrlSearch
from robots_lint.sources.python.logins import login_layers
from robots_lint.sources.python.terms import FUNCTIONS, ListItem, PythonProgram, Term
from robots_lint.sources.python.values import data_of, path_of, string_of
from robots_lint.sources.python.views import PythonView, Rendered, SentText, read_view
from robots_lint.sources.templates.facts import Facts

_SETTINGS_VARIABLE = "DJANGO_SETTINGS_MODULE"
_ROUTE = re.compile(r"""(?m)^[^#\n]{0,200}\b(?:path|re_path|url)\(\s*r?["'][\w/^]{0,100}robots\\?\.txt""")
_LOGIN_MIDDLEWARE = "django.contrib.auth.middleware.LoginRequiredMiddleware"
_LOCKS_THE_SITE = re.compile(r"(?i)login_?required|lockdown|basic_?auth")
_MIDDLEWARE_METHODS = ("__call__", "process_request", "process_view")
# What Django's own views and context processors can give a template.
_OWN_CONTEXT = """request view user perms messages DEFAULT_MESSAGE_LEVELS debug sql_queries csrf_token csp_nonce
    LANGUAGES LANGUAGE_CODE LANGUAGE_BIDI MEDIA_URL STATIC_URL TIME_ZONE True False None block""".split()


class DjangoProject:
    def __init__(self, site: FrameworkSite, program: PythonProgram) -> None:
        self._site, self._program = site, program
        self._settings = program.settings = self._find_settings()

    def _find_settings(self) -> Term | None:
        """What the deploy sets beats the default of wsgi.py, and that the default of manage.py."""
        site, program = self._site, self._program
        entries = [name for entry in ("wsgi.py", "asgi.py", "manage.py") for name in files_named(site, entry)]
        deployed = run_time_variable(site, _SETTINGS_VARIABLE)
        for entry in map(program.files.file, entries):
            modules = [deployed.text] if deployed else _settings_modules(site.folder.text(entry.name))
            if modules and (file := entry.imported(min(modules, key=says_not_live))):
                # The deploy can name production's settings where that is not read.
                live = None if deployed else file.imported("production", 1) or file.imported("prod", 1)
                settings = program.module(live or file)
                is_productions = deployed or (len(modules) == 1 and not says_not_live(modules[0]))
                is_whole = live in (None, file) and not settings.namespace.has_unseen_import()
                program.trusts_settings = (
                    bool(is_productions) and is_whole and site.environment.name == PRODUCTION
                )
                return settings
        return None

    def _setting(self, name: str) -> Term | None:
        return self._settings.member(name) if self._settings else None

    def _listed(self, name: str) -> list[ListItem]:
        setting = self._setting(name)
        return setting.items() if setting else []

    def _has_middleware(self, word: str) -> bool:
        return any(word in (string_of(item.term) or "") for item in self._listed("MIDDLEWARE"))

    def _root_urls(self) -> Term | None:
        if self._settings and (module := string_of(self._setting("ROOT_URLCONF"))):
            file = self._settings.file.imported(module)
            return self._program.module(file) if file else None
        # Where the settings do not say, it is where a new project has it.
        for name in files_named(self._site, "urls.py"):
            beside = self._site.folder.subfolder(posixpath.dirname(name))
            if any(map(beside.has, ("wsgi.py", "asgi.py", "settings.py", "settings"))):
                return self._program.module(self._program.files.file(name))
        return None

    def layers(self) -> Iterator[Layer]:
        yield from (whitenoise := self._whitenoise_layers())
        root = self._root_urls()
        if root is None:
            return
        search = UrlSearch(root, has_language_redirect=self._has_middleware("LocaleMiddleware"))
        match = search.first_match(ROBOTS_TXT)
        if match is None and self._appends_slash():
            match = search.first_match(f"{ROBOTS_TXT}/")
        if not whitenoise and not match:
            yield from self._unrouted_layers(search, root)
            return
        # Other patterns for robots.txt are those of other hosts.
        self._site.explained.update(self._url_files())
        if match:
            yield from self._view_sources(match) if whitenoise else self._view_layers(match)

    def _url_files(self) -> list[str]:
        names = (name for name in self._site.mentions if name.endswith(".py"))
        return [name for name in names if _ROUTE.search(self._site.folder.text(name))]

    def _view_sources(self, match: UrlMatch) -> list[Layer]:
        """Of a view that crawlers do not get to, so that it need not be readable."""
        with suppress(CannotTell):
            return [layer for layer in self._view_layers(match) if layer.is_source]
        name, span = match.pattern.file.name, match.pattern.span
        return [unreadable(name, span, "its view is not read", stage=Stage.FALLBACK)]

    def _appends_slash(self) -> bool:
        setting = self._setting("APPEND_SLASH")
        is_on = setting is None or setting.truth() is not False
        return is_on and (self._settings is None or self._has_middleware("CommonMiddleware"))

    def _whitenoise_layers(self) -> list[Layer]:
        setting = self._setting("WHITENOISE_ROOT")
        if setting is None or not self._has_middleware("WhiteNoise"):
            return []
        folder = path_of(setting)
        if folder is None:
            raise setting.not_followed("is the folder that WhiteNoise serves at the root, and is computed")
        folders = self._static_folders() if folder == path_of(self._setting("STATIC_ROOT")) else []
        return list(served_folder(self._site, [*folders, folder], "WhiteNoise"))

    def _unrouted_layers(self, search: UrlSearch, root: Term) -> Iterator[Layer]:
        is_complete, url_files = search.is_complete, self._url_files()
        stray = search.stray_route() if url_files else None
        if stray and not is_complete:
            raise stray.pattern.not_followed(f"is at /{stray.url}, and what answers /robots.txt is not known")
        if stray:
            self._site.explained.update(url_files)
            reason = (
                f"{stray.pattern.file.label} answers only at /{stray.url}, and crawlers ask for /robots.txt"
            )
            yield refusal(stray.pattern, reason, 'put path("robots.txt", ...) into the root urlpatterns')
            yield from self._view_sources(stray)
        elif is_complete and url_files:
            reason = "there is a URL pattern for robots.txt, but no include leads to it from ROOT_URLCONF"
            yield unreadable(url_files[0], None, reason, stage=Stage.FILES)
        elif not self._may_serve_static_at_root():
            where = root.member("urlpatterns") or root
            yield from unrouted_layers(self._site, where, is_sure=is_complete)

    def _may_serve_static_at_root(self) -> bool:
        entries = (self._site.folder.text(name) for name in files_named(self._site, "wsgi.py"))
        return string_of(self._setting("STATIC_URL")) == "/" or any("WhiteNoise(" in code for code in entries)

    def _view_layers(self, match: UrlMatch) -> Iterator[Layer]:
        view = read_view(match.view, match.arguments)
        if isinstance(view.answer, SentText) and view.answer.bare:
            raise view.answer.bare.not_followed("is no HttpResponse, so Django answers with an error")
        yield from self._login_layers(view)
        static, templates = [*self._static_folders(), None], self._template_folders()
        folders = AppFolders(self._site.folder.path, static, templates)
        yield from view_layers(self._site, view, folders, self._render)

    def _login_layers(self, view: PythonView) -> Iterator[Layer]:
        for term, is_certain, _ in (
            [] if "login_not_required" in view.wrappers else self._listed("MIDDLEWARE")
        ):
            name, label = string_of(term) or "", term.file.label
            own = self._own_middleware(term, name)
            # A package's middleware takes the URLs that need no login from the settings.
            is_exempt = not own and name != _LOGIN_MIDDLEWARE and b"robots" in term.file.data
            if is_certain and name == _LOGIN_MIDDLEWARE:
                reason = f"LoginRequiredMiddleware in {label} redirects the request to the login page"
                yield refusal(term, reason, "wrap the view in login_not_required")
            elif own and (functions := _request_functions(own)):
                yield from (layer for function in functions for layer in login_layers(function))
            elif _LOCKS_THE_SITE.search(own.code if own else name) and not is_exempt:
                reason = f"a middleware in {label} can ask for a login"
                yield may_intercept(term.file.name, term.span, reason, stage=Stage.FILES)

    def _own_middleware(self, listed: Term, name: str) -> Term | None:
        module, _, own_name = name.rpartition(".")
        file = listed.file.imported(module) if module else None
        member = self._program.module(file).member(own_name) if file else None
        return member and member.follow()

    def _app_folders(self, child: str) -> Iterator[str | None]:
        """Those of the installed apps that are in the repository."""
        for item in self._listed("INSTALLED_APPS"):
            app = string_of(item.term)
            if app is None:
                yield None
            elif file := item.term.file.imported(re.sub(r"(?:\.apps)?\.[A-Z]\w*$", "", app)):
                yield os.path.join(os.path.dirname(file.path), child)

    def _static_folders(self) -> list[str | None]:
        listed = [path_of(item.term) for item in self._listed("STATICFILES_DIRS")]
        return [*listed, *self._app_folders("static")]

    def _engines(self) -> list[dict[str, Term] | None]:
        items = self._listed("TEMPLATES")
        return [item.term.entries() if item.is_certain else None for item in items] or [None]

    def _template_folders(self) -> list[str | None]:
        folders: list[str | None] = []
        for engine in self._engines():
            if engine is None or ("OPTIONS" in engine and "loaders" in engine["OPTIONS"].code):
                return [*folders, None]
            folders += [path_of(item.term) for item in engine["DIRS"].items()] if "DIRS" in engine else []
            folders += self._app_folders("jinja2" if _is_jinja(engine) else "templates")
        # An app is not found where the code adds its folder to Python's path.
        return [*folders, None] if files_with(self._site, ("sys.path",)) else folders

    def _render(self, rendered: Rendered, name: str) -> tuple[str, Callable[[], Facts]]:
        variables: dict[str, object] = {key: data_of(value) for key, value in rendered.context.items()}
        if "jinja2" in name.split("/"):
            return "jinja", lambda: Facts(variables, only_production=True)
        # A request has no such attributes, and Django takes a name that it cannot find for None.
        text = self._site.folder.text(name)
        typos = re.findall(r"request\.((?:META|HTTP)_\w+)", text)
        if typos:
            variables["request"] = dict.fromkeys(typos)
        if rendered.is_complete and all(map(_has_only_own_context, self._engines())):
            variables = closed_context(text, _OWN_CONTEXT, variables)
        return "django", lambda: Facts(variables, only_production=True)


def _request_functions(middleware: Term) -> list[Term]:
    """Those that get the request: a class's methods, or those that a factory defines."""
    if isinstance(middleware.node, ast.FunctionDef):
        functions = [Term(node, middleware.entered()) for node in middleware.node.body]
    else:
        functions = [method.follow() for method in map(middleware.member, _MIDDLEWARE_METHODS) if method]
    return [function for function in functions if isinstance(function.node, FUNCTIONS)]


def _is_jinja(engine: dict[str, Term]) -> bool:
    return "jinja" in (string_of(engine.get("BACKEND")) or "")


def _has_only_own_context(engine: dict[str, Term] | None) -> bool:
    if engine is None or _is_jinja(engine):
        return False
    options = engine["OPTIONS"].entries() if "OPTIONS" in engine else {}
    if options is None:
        return False
    processors = options["context_processors"].items() if "context_processors" in options else []
    return all((string_of(item.term) or "").startswith("django.") for item in processors)


def _settings_modules(code: str) -> list[str]:
    return re.findall(rf"""(?m)^[^#\n]{{0,80}}{_SETTINGS_VARIABLE}["']\]?\s*[,=]\s*["']([\w.]+)["']""", code)
