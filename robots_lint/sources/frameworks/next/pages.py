"""What the metadata of a Next.js page says, with all that it inherits from its layouts."""

import re
from typing import NamedTuple

from robots_lint.sources.frameworks.folder import SCRIPT_EXTENSIONS, FrameworkSite, as_list, as_strings
from robots_lint.sources.frameworks.next.config import router_folder
from robots_lint.sources.frameworks.site_files import folders_down_to, position_in, script_of
from robots_lint.sources.javascript.calls import REQUEST
from robots_lint.sources.javascript.configs import ConfigValue
from robots_lint.sources.javascript.excerpts import items, likely_url, member, only_for_exports
from robots_lint.sources.javascript.interpreter import Interpreter
from robots_lint.sources.javascript.objects import UNDEFINED, Record, awaited
from robots_lint.sources.site_facts import NoindexSetting, RouteFile
from robots_lint.sources.symbolic.run import Run
from robots_lint.sources.symbolic.values import NOWHERE, is_unknown, plain, unknown
from robots_lint.text import encode

_KEYS = ("robots", "metadataBase", "openGraph", "twitter")
_EXPORTS = ("metadata", "generateMetadata")
_NOINDEX, _OPEN, _UNKNOWN = "noindex", "open", "unknown"
# Sanity's studio brings its own metadata, which says noindex.
_MAY_HAVE_A_TAG = re.compile(rb"(?i)noindex|next-sanity/studio").search
# To the evaluator, a URL whose query is changed is unknown. Of an image, the path is enough.
_URL_WITH_A_QUERY = b"""
function _url(path) {
  return { href: `${path}?`, toString: () => `${path}?`, searchParams: { set() {}, append() {} } };
}"""
_IS_FOR_THE_CLIENT = re.compile(rb"(?m)^[\"']use client[\"']").search
_HAS_MARKUP = re.compile(rb"</|/>").search
_REDIRECTS = re.compile(rb"\b(?:redirect|permanentRedirect|notFound|router\.(?:replace|push))\(").search


class Metadata(NamedTuple):
    """Of one file. None stands for a key that it leaves as it is."""

    robots: str | None = None
    offset: int = 0  # of what says noindex
    images: tuple[str, ...] | None = None
    base: str = ""  # the likely metadataBase
    is_base_sure: bool = False


_NOT_KNOWN = Metadata(_UNKNOWN, images=())


def layouts_of(site: FrameworkSite, name: str) -> list[str]:
    """Those around a file of the App Router, the outermost first."""
    app = router_folder(site, "app")
    folders = folders_down_to(name, app) if name.startswith(f"{app}/") else []
    return [
        layout for folder in folders if (layout := site.folder.first([f"{folder}/layout"], SCRIPT_EXTENSIONS))
    ]


def deciding_file(site: FrameworkSite, name: str) -> str:
    """The page or the layout whose `robots` counts, as a child's replaces its parent's; empty for none."""
    chain = [name, *reversed(layouts_of(site, name))]
    return next((file for file in chain if metadata_of(site, file).robots), "")


def noindex_in(site: FrameworkSite, name: str, where: str = "its metadata") -> NoindexSetting | None:
    metadata = metadata_of(site, name)
    return (
        NoindexSetting(position_in(site, name, metadata.offset), where)
        if metadata.robots == _NOINDEX
        else None
    )


def read_page(site: FrameworkSite, route: RouteFile) -> RouteFile:
    text, layouts = site.folder.read(route.name), layouts_of(site, route.name)
    deciding = deciding_file(site, route.name)
    # A tag in a component is not evaluated, and neither is the Pages Router's <Head>.
    has_a_tag = not deciding and any(
        _MAY_HAVE_A_TAG(site.folder.read(name)) for name in [route.name, *layouts]
    )
    may_say_noindex = has_a_tag or metadata_of(site, deciding).robots == _UNKNOWN
    if may_say_noindex or (_REDIRECTS(text) and not _HAS_MARKUP(text)):
        return route._replace(is_page=False)
    images = (metadata_of(site, name).images for name in [route.name, *reversed(layouts)])
    where = "its metadata" if deciding == route.name else "a layout's metadata"
    return route._replace(
        noindex=noindex_in(site, deciding, where),
        share_images=next((own for own in images if own is not None), ()),
    )


def static_params(site: FrameworkSite, name: str) -> list[str]:
    """The values that generateStaticParams gives its one parameter. Empty unless all are known."""
    data = encode(site.folder.text(name))
    excerpt = only_for_exports(site.folder.locate(name), data, ("generateStaticParams",), ())
    answers = script_of(site, name, excerpt).answers(_params_in_one_run, site.environment) if excerpt else []
    return as_strings(answers[0].value) if len(answers) == 1 else []


def _params_in_one_run(interpreter: Interpreter) -> ConfigValue:
    entries, _ = interpreter.call_and_await(interpreter.export("generateStaticParams"), [])
    values = []
    for entry in map(interpreter.run.known, as_list(interpreter.run.known(entries))):
        if not isinstance(entry, Record) or len(entry) != 1:
            return ConfigValue([])
        values.append(plain(member(interpreter.run, entry, *entry)))
    return ConfigValue(values if all(values) else [])


def metadata_of(site: FrameworkSite, name: str) -> Metadata:
    if (Metadata, name) not in site.memo:
        site.memo[Metadata, name] = (
            _read_metadata(site, name) if name.endswith(SCRIPT_EXTENSIONS) else Metadata()
        )
    metadata = site.memo[Metadata, name]
    assert isinstance(metadata, Metadata)
    return metadata


def _read_metadata(site: FrameworkSite, name: str) -> Metadata:
    data = encode(site.folder.text(name))
    if _IS_FOR_THE_CLIENT(data):
        return Metadata()  # Next.js takes none from such a file
    metadata = _evaluate(site, name, data, _KEYS)
    if not metadata.images and b".searchParams." in data and b"new URL(" in data:
        with_queries = data.replace(b"new URL(", b"   _url(") + _URL_WITH_A_QUERY
        metadata = metadata._replace(images=_evaluate(site, name, with_queries, _KEYS).images)
    if metadata.robots != _UNKNOWN:
        return metadata
    if not re.search(r"\brobots\b(?!\.txt)", site.folder.code_with_imports(name)):
        return metadata._replace(robots=None)
    # The other keys may be what could not be worked out.
    alone = _evaluate(site, name, data, ("robots",))
    return metadata._replace(robots=alone.robots, offset=alone.offset)


def _evaluate(site: FrameworkSite, name: str, data: bytes, keys: tuple[str, ...]) -> Metadata:
    """What all the runs of the file agree on."""
    excerpt = only_for_exports(site.folder.locate(name), data, _EXPORTS, keys) if b"etadata" in data else b""
    if not excerpt:
        return Metadata()
    answers = [
        answer.value for answer in script_of(site, name, excerpt).answers(_in_one_run, site.environment)
    ]
    first, *others = (answer if isinstance(answer, Metadata) else _NOT_KNOWN for answer in answers)
    for other in others:
        if other.robots != first.robots:
            first = first._replace(robots=_UNKNOWN)
        if other.base != first.base:
            first = first._replace(base=first.base or other.base, is_base_sure=False)
        # A page that is not found has no picture, which says nothing about the others.
        first = first._replace(images=first.images or other.images)
    return first


def _in_one_run(interpreter: Interpreter) -> ConfigValue:
    run, value = interpreter.run, interpreter.export("metadata")
    if value is UNDEFINED and (function := interpreter.export("generateMetadata")) is not UNDEFINED:
        value, _ = interpreter.call_and_await(
            function, [unknown(REQUEST, NOWHERE), unknown("parent", NOWHERE)]
        )
    metadata = run.settled(awaited(value))
    if not isinstance(metadata, Record):
        return ConfigValue(_NOT_KNOWN if is_unknown(metadata) else Metadata())
    base = member(run, metadata, "metadataBase")
    found = Metadata(
        images=_images(run, metadata), base=likely_url(run, base), is_base_sure=bool(plain(base))
    )
    if "robots" not in metadata and not metadata.rest:
        return ConfigValue(found)
    robots = run.settled(metadata.read("robots"))
    owners = [robots, run.settled(member(run, robots, "googleBot"))]
    verdicts = [_verdict(run, owner) for owner in owners]
    if _NOINDEX not in verdicts:
        return ConfigValue(found._replace(robots=_UNKNOWN if _UNKNOWN in verdicts else _OPEN))
    owner = owners[verdicts.index(_NOINDEX)]
    spans = [owner.key_spans.get("index")] if isinstance(owner, Record) else []
    spans += [metadata.key_spans.get("robots")]
    # What comes from another file stands at the export.
    export = re.search(rb"\b(?:metadata|generateMetadata)\b", interpreter.main.data)
    offset = next((span[0] for span in spans if span and span != NOWHERE), export.start() if export else 0)
    return ConfigValue(found._replace(robots=_NOINDEX, offset=offset))


def _verdict(run: Run, directives: object) -> str:
    """Of a string, or of an object in which only `index: false` prints noindex."""
    if isinstance(directives, Record):
        index = run.settled(directives.read("index"))
        if is_unknown(index):
            return _UNKNOWN
        return _NOINDEX if index is False else _OPEN
    if is_unknown(directives):
        return _UNKNOWN
    words = re.split(r"[,\s]+", re.sub(r":\s+", ":", (plain(directives) or "").lower()))
    return _NOINDEX if "noindex" in words or "none" in words else _OPEN


def _images(run: Run, metadata: Record) -> tuple[str, ...] | None:
    if "openGraph" not in metadata and "twitter" not in metadata:
        return None
    images = [
        image
        for key in ("openGraph", "twitter")
        for image in items(run, member(run, metadata, key, "images"))
    ]
    urls = (
        likely_url(run, member(run, image, "url") if isinstance(image, Record) else image) for image in images
    )
    return tuple(dict.fromkeys(filter(None, urls)))
