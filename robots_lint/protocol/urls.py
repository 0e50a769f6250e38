"""URLs as a crawler sends them."""

import re

from robots_lint.errors import InputError
from robots_lint.text import encode, quote

ROBOTS_PATH = "/robots.txt"
_USUAL_PORTS = {"http": 80, "https": 443}
_NAME_BEFORE_VALUE = r"(?:[\w.:\[\]-]|%(?!40)){1,40}"
_NAME_ALONE = r"[a-z_-]{1,12}"  # as in `?print`


def escape(data: bytes, *, blanks: bool) -> str:
    """Percent-encode bytes above 0x7F, and with `blanks` spaces and controls too; upper-case escapes."""
    unsafe = rb"%[0-9a-fA-F]{2}|[^!-~]" if blanks else rb"%[0-9a-fA-F]{2}|[\x80-\xff]"
    return re.sub(unsafe, _escape_one, data).decode("ascii")


def _escape_one(match: re.Match[bytes]) -> bytes:
    found = match[0]
    return found.upper() if len(found) == 3 else b"%%%02X" % found[0]


def normalise(path: str) -> str:
    if "#" in path:
        path = path.partition("#")[0]
    if "%" in path or " " in path or not (path.isascii() and path.isprintable()):
        return escape(encode(path), blanks=True)
    return path


def split_url(url: str) -> tuple[str, str]:
    """The authority (empty for a bare path) and the normalised path with its query."""
    if url[:1] == "/":
        return "", normalise(url)
    scheme, separator, rest = url.partition("://")
    if not (separator and scheme.isalpha()):
        raise InputError(_not_a_url(url))
    authority, _, path = rest.partition("/")
    if "?" in authority or "#" in authority:
        authority = authority.partition("?")[0].partition("#")[0]
        path = rest[len(authority) :]
    if not authority or " " in authority:
        raise InputError(f"{quote(url)} has no valid host")
    return authority, normalise("/" + path)


def _not_a_url(url: str) -> str:
    if not url.strip():
        return 'the URL is empty; the home page is "/"'
    host, slash, path = url.partition("/")
    fault = f"{quote(url)} is not a path or an absolute URL"
    if re.fullmatch(r"(?:[\w-]+\.)+[A-Za-z]{2,}(?::\d+)?", host) and (slash or host.startswith("www.")):
        return f"{fault}; write {quote('/' + path)} or {quote('https://' + url)}"
    return f"{fault}; write {quote('/' + url.strip().removeprefix('./'))}"


def parameter_name(parameter: str) -> str:
    """The name in `name=value`. Empty for what can itself be a token or an e-mail address."""
    name, equals, _ = parameter.partition("=")
    is_name = re.fullmatch(_NAME_BEFORE_VALUE if equals else _NAME_ALONE, name)
    return name if is_name else ""


def without_values(url: str) -> str:
    """A URL or a path that is safe to print: `/a?token=...`, with no password, fragment or parameter's value."""
    path, mark, query = url.partition("#")[0].partition("?")
    if "@" in path:
        path = re.sub(r"^((?:[A-Za-z]+:)?//)[^/]*@", r"\1", path)
    if ";" in path:
        path = re.sub(r"(;\w+=)[^/;]+", r"\1...", path)
    if not query:
        return path + mark
    parameters = []
    for parameter in query.split("&"):
        name = parameter_name(parameter)
        if name == parameter:
            parameters.append(name)
        else:
            parameters.append(f"{name}=..." if name else "...")
    return f"{path}?{'&'.join(parameters)}"


def host_of(authority: str) -> str:
    """The host in lower case, without credentials or port."""
    host = authority.rpartition("@")[2].lower()
    if host.startswith("["):
        return host.partition("]")[0] + "]"
    return host.partition(":")[0].rstrip(".")


def host_of_origin(origin: str) -> str:
    return host_of(origin.partition("://")[2])


def _port(authority: str) -> str:
    return authority.rpartition("@")[2].rpartition("]")[2].partition(":")[2]


def _is_port(text: str) -> bool:
    return re.fullmatch("0{0,20}[0-9]{1,5}", text) is not None and int(text) <= 65535


def same_host(a: str, b: str) -> bool:
    return a == b or _ascii_host(a) == _ascii_host(b)


def _ascii_host(host: str) -> str:
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host


def is_address(text: str) -> bool:
    """Whether it is meant as an http or https URL, valid or not."""
    return text[:8].lower().startswith(("http://", "https://"))


def web_host(url: str) -> str | None:
    """The host of an absolute http or https URL; None for anything else."""
    if not is_address(url) or len(url.split()) != 1:
        return None
    try:
        authority = split_url(url)[0]
    except InputError:
        return None
    host = host_of(authority)
    port = _port(authority)
    if (port and not _is_port(port)) or host in ("http", "https"):
        return None
    if host.startswith("["):
        return host if ":" in host else None
    labels = host.replace("-", "a").replace("_", "a").split(".")
    is_valid = all(label.isalnum() or not label.isascii() for label in labels)
    return host if is_valid else None


def origin_of(url: str) -> str | None:
    """The scheme, host and port of an absolute http or https URL, in one spelling. A robots.txt governs one origin."""
    host = web_host(url)
    if host is None:
        return None
    scheme = url.partition(":")[0].lower()
    port = int(_port(split_url(url)[0]) or _USUAL_PORTS[scheme])
    if port == _USUAL_PORTS[scheme]:
        return f"{scheme}://{host}"
    return f"{scheme}://{host}:{port}"


def same_origin(a: str, b: str) -> bool:
    (scheme_a, _, rest_a), (scheme_b, _, rest_b) = a.partition("://"), b.partition("://")
    if scheme_a != scheme_b or _port(rest_a) != _port(rest_b):
        return False
    return same_host(host_of(rest_a), host_of(rest_b))


def is_off_site(url: str, site: str) -> bool:
    """Whether this is an absolute URL of another origin than `site`."""
    if url.startswith(("/", site + "/")):
        return False
    origin = origin_of(url)
    return origin is not None and not same_origin(origin, site)


def site_path(url: str, site: str | None) -> str:
    """The normalised path of a URL that must be on the host of the origin `site`, if that is set."""
    authority, path = split_url(url)
    if site and authority and not site.endswith("/" + authority):
        host = host_of_origin(site)
        if not same_host(host_of(authority), host):
            raise InputError(
                f"{quote(url)} is not on the site {quote(host)}, and a robots.txt applies to one host"
            )
    return path


def is_local_host(host: str) -> bool:
    last = host.rpartition(".")[2]
    if not (last.isdigit() or host.startswith("[")):
        return last in ("localhost", "local", "test", "internal", "localdomain")
    from ipaddress import ip_address

    try:
        return ip_address(host.strip("[]")).is_private
    except ValueError:
        return False
