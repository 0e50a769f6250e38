import ast

from tests.support import ROOT

# A part imports only from itself and from the parts before it.
LAYERS = """__init__ errors text files protocol analysis sources engine rules expectations logs urls site
    live project guard check reporters commands cli api action __main__""".split()
NETWORK = {"socket", "ssl", "http", "urllib.request", "asyncio"}


def imports():
    for path in (ROOT / "robots_lint").rglob("*.py"):
        part = path.relative_to(ROOT / "robots_lint").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((part, f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_point_one_way():
    edges = {(part, name.split(".")[1]) for part, name in imports() if name.startswith("robots_lint.")}
    edges = {(a, b) for a, b in edges if a != "__init__" and b != "__version__"}
    assert {(a, b) for a, b in edges if LAYERS.index(b) > LAYERS.index(a)} == set()


def test_nothing_can_open_a_connection():
    assert [
        name for _, name in imports() if any(f"{name}.".startswith(f"{module}.") for module in NETWORK)
    ] == []
