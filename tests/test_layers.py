import ast
import re

from tests.support import ROOT

# A part imports only from itself and from the parts before it.
LAYERS = """__init__ errors text progress files protocol analysis sources engine rules expectations logs urls
    site live project guard check reporters commands cli api action __main__""".split()
NETWORK = {"socket", "ssl", "http", "urllib.request", "urllib3", "asyncio.open_connection"}


def imports():
    for path in (ROOT / "robots_lint").rglob("*.py"):
        file = path.relative_to(ROOT / "robots_lint").as_posix()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_point_one_way():
    edges = {
        (re.split("[./]", file)[0], name.split(".")[1])
        for file, name in imports()
        if name.startswith("robots_lint.")
    }
    edges = {(a, b) for a, b in edges if a != "__init__" and b != "__version__"}
    assert {(a, b) for a, b in edges if LAYERS.index(b) > LAYERS.index(a)} == set()


def test_only_the_client_can_open_a_connection():
    users = {
        file for file, name in imports() if any(f"{name}.".startswith(f"{module}.") for module in NETWORK)
    }
    assert users == {"live/client.py"}
