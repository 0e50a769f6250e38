"""The values of a key in a framework's JavaScript config."""

import json

import pytest

from robots_lint.files.disk import Disk
from robots_lint.sources.environments import PRODUCTION, Environment
from robots_lint.sources.javascript.configs import PackageCall, ScriptConfig
from robots_lint.sources.javascript.modules import Modules
from robots_lint.sources.source import Doubt
from robots_lint.sources.symbolic.values import ABSENT

LIVE = Environment(PRODUCTION)
HEAD = "import { withA, withB, withPlugins, merge, defineConfig } from 'library'\n"
BASE = "const config = { base: '/docs' }\n"


@pytest.fixture
def read(tmp_path):
    def config(code, files=None, arguments=("phase-production-build", {"defaultConfig": {}})):
        for name, text in (files or {}).items():
            (tmp_path / name).write_text(text)
        modules = Modules(Disk(), str(tmp_path))
        return ScriptConfig(str(tmp_path / "app.config.ts"), (HEAD + code).encode(), modules, arguments)

    return config


def values(config, key="base", environment=LIVE):
    return [option.value for option in config.values(key.split("."), environment)]


def many(line):
    return "".join(line.replace("#", str(number)) + "\n" for number in range(30))


@pytest.mark.parametrize(
    "code",
    [
        "const base = '/docs'; export default { base }",
        BASE + "module.exports = config",
        BASE + "export = config",
        BASE + "export { config as default }",
        BASE + "export default defineConfig({ ...config, other: unknown() })",
        BASE + "export default async () => config",
        BASE + "export default Promise.resolve(config)",
        BASE + "const { PHASE_PRODUCTION_BUILD } = require('next/constants')\n"
        "module.exports = phase => phase === PHASE_PRODUCTION_BUILD ? config : {}",
        BASE + "export default withA(withB(config), { org: 'a' })",
        BASE + "export default withA({ extension: /a/ })(config)",
        BASE + "export default withA()(withB('./a')(config))",
        BASE + "export default withA(async () => config, { org: 'a' })",
        BASE + "export default withPlugins([withA, [withB, { a: 1 }]], config)",
        BASE + "export default (phase, more) => withPlugins([withA], config)(phase, more)",
        BASE + "export default () => [withA, withB].reduce((all, plugin) => plugin(all), config)",
        BASE + "export default { ...withA(config), other: 1 }",
        BASE + "export default merge({ other: 1 }, config)",
        BASE + "module.exports = config; module.exports = require('library').withC(module.exports)",
        "const config = withA({}); config.base = '/docs'; export default config",
        "let config = { base: '/docs' }; if (process.env.A) config = withA(config); export default config",
        "export default { base: process.env.NODE_ENV === 'production' ? '/docs' : '' }",
        "export default { base: `/${process.env.NODE_ENV === 'production' ? 'docs' : ''}` }",
        BASE + "let own; try { own = await import('./none') } catch {}\n"
        "for (const key in own) config[key] = own[key]; export default config",
        BASE + "for (const page of withA()) console.log(page); class A {}; export default config",
        BASE + many("if (process.env.A#) config.a# = true") + "export default config",
        BASE
        + "config.list = []\n"
        + many("if (process.env.A#) config.list.push(withA())")
        + "export default config",
        BASE + many("const a# = process.env.A# === 'on'") + "export default config",
        "export default { base: '/docs',\n" + many("a#: process.env.A# ? 1 : 2,") + "}",
        "export default { base: '/docs',\n" + many("...(process.env.A# && { a#: 1 }),") + "}",
        "export default () => {\n" + BASE + many("if (process.env.A#) config.a# = 1") + "return config }",
    ],
    ids=lambda code: code.removeprefix(BASE)[:60],
)
def test_a_key_that_has_one_value(read, code):
    assert values(read(code)) == ["/docs"]


@pytest.mark.parametrize(
    "code",
    [
        "export default { base: process.env.PAGES ? '/docs' : undefined }",
        "export default { ...(process.env.PAGES && { base: '/docs' }) }",
        "const isPages = !!process.env.PAGES; export default withA(isPages ? { base: '/docs' } : {})",
        "const config = {}, alias = config; if (process.env.PAGES) alias.base = '/docs'; export default config",
        "const config = {}; process.env.PAGES && Object.assign(config, { base: '/docs' }); export default config",
        "const config = {}; const set = c => { c.base = '/docs' }; if (process.env.PAGES) set(config)\n"
        "export default config",
        "const config = {}\n"
        + many("if (process.env.A#) config.a# = 1")
        + "if (process.env.PAGES) config.base = '/docs'; export default config",
    ],
    ids=lambda code: code[:60],
)
def test_a_key_that_depends_on_a_condition(read, code):
    config = read(code)
    assert [(option.value, option.when, option.settings) for option in config.values(["base"], LIVE)] == [
        ("/docs", "process.env.PAGES", ("PAGES = true",)),
        (ABSENT, "!process.env.PAGES", ("PAGES = false",)),
    ]
    assert values(config, environment=Environment(PRODUCTION, {"pages": True})) == ["/docs"]


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("export default { base: process.env.BASE }", "`process.env.BASE` is not known"),
        ("export default { base: `/${process.env.BASE}` }", "`process.env.BASE` is not known"),
        ("import { base } from './none'; export default { base }", "which is missing"),
        ("import more from './none'; export default withA({ ...more })", "which is missing"),
        ("import more from './none'; export default merge({}, more)", "which is missing"),
        ("const env = withA({ BASE: 1 }); export default { base: env.BASE }", "BASE"),
        ("const config = {}; merge(config, { base: '/docs' }); export default config", "merge(config"),
        ("export default merge({ base: '/a' }, { base: '/b' })", "merge("),
        ("const config = {}; for (const key of withA()) config[key] = 1; export default config", "withA()"),
        ("throw new Error()", "always ends with an error"),
        ("export default { base: '/docs' ", "syntax error"),
        ("const f = () => f; export default f", "only more functions"),
    ],
)
def test_a_key_that_is_not_known(read, code, reason):
    (value,) = values(read(code))
    assert isinstance(value, Doubt) and reason in value.reason


def test_an_imported_part_and_the_place_of_a_key(read):
    code = "import paths from './paths'\nexport default { kit: { paths }, other: { a: 1 } }"
    config = read(code, {"paths.ts": "export default { base: '/docs' }"})
    (option,) = config.values(["kit", "paths", "base"], LIVE)
    assert (option.value, (HEAD + code)[slice(*option.span)]) == ("/docs", "paths")
    assert values(config, "other.a.b") == values(config, "none.a") == [ABSENT]


def test_the_arguments_of_a_config_that_is_a_function(read):
    code = "export default defineConfig(({ command }) => ({ base: command === 'build' ? '/docs' : '/' }))"
    assert values(read(code, arguments=[{"command": "build"}])) == ["/docs"]


def test_a_list_of_plugins(read):
    config = read("export default { plugins: [withA({ a: [1] }), false, 'b', withB()].filter(Boolean) }")
    assert values(config, "plugins") == [
        [PackageCall("library", "withA", [{"a": [1]}]), "b", PackageCall("library", "withB", [])]
    ]


@pytest.mark.parametrize(
    "folder",
    [
        "path.resolve(__dirname, 'static')",
        "path.resolve('./static/')",
        "join(process.cwd(), 'a', '../static')",
        "`${import.meta.dirname}/static`",
        "fileURLToPath(new URL('./static', import.meta.url))",
        "path.join(path.dirname(fileURLToPath(import.meta.url)), 'static')",
    ],
)
def test_a_folder(read, tmp_path, folder):
    imports = "import path, { join } from 'node:path'; import { fileURLToPath } from 'url'\n"
    assert values(read(f"{imports}export default {{ base: {folder} }}")) == [(tmp_path / "static").as_posix()]


def test_a_function_at_the_last_key(read):
    config = read("export default { async rewrites() { return [{ source: '/a' }] } }")
    assert [option.value for option in config.values(["rewrites"], LIVE, call=True)] == [[{"source": "/a"}]]


def test_the_calls_on_the_argument(read):
    code = "export default c => { c.copy('a'); if (process.env.A) c.copy({ b: 'c' }); c.ignores.add('d') }"
    assert read(code).method_calls(LIVE) == [("copy", ["a"]), ("copy", [{"b": "c"}]), ("ignores.add", ["d"])]
    assert isinstance(read("export default c => { withA(c) }").method_calls(LIVE), Doubt)
    assert isinstance(read("export default c => { const a = withA(c) }").method_calls(LIVE), Doubt)


def test_postponed_code_can_import_a_name_from_a_long_json_file(read):
    manifest = json.dumps({"version": "1.2", "dependencies": {f"package{n}": "1" for n in range(30)}})
    code = "import { version } from './package.json'\n"
    code += "export default { release: process.env.CI ? version : '', base: '/docs' }"
    config = read(code, {"package.json": manifest})
    assert values(config) == ["/docs"]
    assert values(config, "release") == ["1.2", ""]


def test_a_syntax_error_in_json_quotes_only_the_file(tmp_path):
    config = ScriptConfig(str(tmp_path / "angular.json"), b"{", Modules(Disk(), str(tmp_path)))
    assert config.syntax_error.reason == '"{" is unexpected'
