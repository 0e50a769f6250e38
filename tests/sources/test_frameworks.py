"""A framework is one value, from which all else derives."""

import json
import re
import subprocess
import sys

import pytest
import yaml

from robots_lint.sources.frameworks.framework import Framework, ProgramType, StaticFolder
from robots_lint.sources.frameworks.js_config import JsConfig
from robots_lint.sources.frameworks.layers import Stage, answers
from robots_lint.sources.frameworks.printer import Printer
from robots_lint.sources.frameworks.registry import FRAMEWORKS
from robots_lint.sources.names import may_be_source, program_types, source_words
from tests.support import CLOSED_ADMIN, ROOT

EXPECT = "--expect=/admin must be blocked for *"
ACME_SITE = {"package.json": json.dumps({"dependencies": {"acme": "1"}})}
ACME_CONFIG = JsConfig("acme.config")
ACME_FOLDER = StaticFolder("www", ("",))


def print_rules(interpreter):
    rules, span = interpreter.exported_object()
    out = Printer(interpreter, "Acme Fence", span)
    out.drop_other_keys(rules, ["closed"])
    out.line("User-agent: ", out.string("*"))
    for path in out.items_if_set(rules.read("closed")):
        out.line("Disallow: ", path)
    return out.text


def fence_layers(site):
    if site.folder.has("robots.fence.js"):
        yield answers("robots.fence.js", "Acme Fence writes {} over it", stage=Stage.AFTER_BUILD)


ACME = Framework(
    "Acme",
    packages=("acme",),
    config=ACME_CONFIG,
    static=ACME_FOLDER,
    layers=lambda site: [*ACME_CONFIG.base_path_layers(site, "mount.at"), *ACME_FOLDER.layers(site)],
)
FENCE = Framework(
    "Acme Fence",
    extends=("Acme",),
    programs=(ProgramType("fence", print_rules, "fence", r"/robots\.fence"),),
    layers=fence_layers,
)


@pytest.fixture
def acme(project):
    FRAMEWORKS.extend([ACME, FENCE])
    yield project.lay(ACME_SITE)
    del FRAMEWORKS[-2:]


def sources(project):
    return {source["path"]: source for source in project.run("show", "--format=json").json["sources"]}


def test_a_new_framework_is_detected_and_judges_its_files(acme):
    acme.lay({"robots.txt": CLOSED_ADMIN, "www/robots.txt": CLOSED_ADMIN})
    assert sources(acme)["robots.txt"]["not_served"] == "Acme serves only the files in www/"
    assert sources(acme)["www/robots.txt"]["not_served"] is None
    acme.write("acme.config.js", "const at = '/a'\nexport default { mount: { at } }")
    assert "under /a/" in sources(acme)["www/robots.txt"]["not_served"]


def test_a_new_plugin_is_found_printed_and_wins(acme):
    acme.lay({"www/robots.txt": "User-agent: *\nAllow: /\n"})
    acme.write("robots.fence.js", "export default { closed: ['/admin'] }")
    found = sources(acme)
    assert found["robots.fence.js"]["kind"] == "fence"
    assert [variant["text"] for variant in found["robots.fence.js"]["variants"]] == [CLOSED_ADMIN]
    assert "Acme Fence writes robots.fence.js" in found["www/robots.txt"]["not_served"]
    assert acme.run(EXPECT).code == 0


def test_init_puts_the_file_where_a_new_framework_serves_it(acme):
    acme.run("init")
    assert "User-agent" in acme.read("www/robots.txt")


PROGRAM_STEMS = """app/robots src/app/(site)/robots app/robots.txt/route pages/robots.txt pages/api/robots.txt/index
    src/routes/robots.txt/+server server/routes/robots.txt.get app/routes/[robots.txt] app/routes/robots[.]txt
    app/routes/_seo+/robots[.txt] routes/robots next-sitemap next-sitemap.config next-sitemap.prod.config""".split()
TEXT_NAMES = "robots.txt Robots.TXT robtos.txt robots robots.txt.j2 a.robots.njk robots.blade.php".split()


def test_the_hook_and_the_listing_cover_every_source():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    programs = [stem + extension for stem in PROGRAM_STEMS for extension in (".js", ".jsx", ".ts", ".tsx")]
    # A new kind of program needs a sample here.
    for program in program_types():
        assert any(re.search(f"(?:{program.path})$", f"/{stem}") for stem in PROGRAM_STEMS), program.kind
    for path in [*programs, *TEXT_NAMES]:
        assert may_be_source(path), path
        assert re.search(hook["files"], path), path
        assert any(word in path.lower() for word in source_words()), path


@pytest.mark.parametrize(
    ("files", "needed"),
    [
        ({"robots.txt": CLOSED_ADMIN}, []),
        ({"package.json": '{"dependencies": {"next": "15"}}', "public/robots.txt": CLOSED_ADMIN}, []),
        ({"hugo.toml": "title = 'A'", "static/robots.txt": CLOSED_ADMIN}, []),
        ({"_config.yml": "title: A", "robots.txt": CLOSED_ADMIN}, ["yaml"]),
    ],
)
def test_a_reader_is_imported_only_when_a_file_needs_it(project, files, needed):
    project.lay(files)
    script = "import sys; from robots_lint.cli import main; main([]); print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(ROOT)!r}); {script}"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    parts = [f"robots_lint.sources.{part}" for part in ("javascript", "templates", "symbolic")]
    assert [name for name in ("tree_sitter", "yaml", *parts) if name in loaded] == needed
