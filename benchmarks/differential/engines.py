"""The real engines. Each builder takes sources and sets of inputs, and gives each source's output for each set.

A template's output is None where the engine fails.
"""

import json
import os
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path

NODE = """
const {texts, inputs} = JSON.parse(require('fs').readFileSync(0));
const load = (text, values) => {
  const module = {exports: {}}, env = {};
  for (const [key, value] of Object.entries(values)) if (value) env[key] = String(value);
  new Function('module', 'exports', 'process', text)(module, module.exports, {env});
  return module.exports;
};
const inside = name => import(require.resolve('next-sitemap').replace(/dist.*/, 'dist/esm/' + name));
async function nextSitemap(own) {
  const config = (await inside('utils/defaults.js')).withDefaultConfig(own);
  const paths = (await inside('utils/path.js')).getRuntimePaths(config);
  const builder = new (await inside('builders/exportable-builder.js')).ExportableBuilder(config, paths);
  await builder.registerSitemaps([[{loc: '/'}]]);
  if (config.generateIndexSitemap) await builder.registerIndexSitemap();
  await builder.registerRobotsTxt();
  return builder.exportableList.at(-1).content;
}
const render = %s;
Promise.all(texts.map(text => Promise.all(inputs.map(values => render(text, values)))))
  .then(all => console.log(JSON.stringify(all)));
"""
RUBY = """
require 'json'; require 'erb'; require '%s'
job = JSON.parse(STDIN.read)
def scope(alpha, beta, colour) = (colour = colour.dup; binding)
def raw(text) = text.to_s  # Rails has it
puts "", JSON.generate(job['texts'].map { |text| job['inputs'].map { |values|
  begin; %s; rescue StandardError, SyntaxError; nil; end } })
"""
PHP = """
$job = json_decode(stream_get_contents(STDIN), true);
%s
set_error_handler(fn($level, $message) => $level & (E_DEPRECATED | E_USER_DEPRECATED) or throw new Error($message));
function attempt($text, $values) { try { return render($text, $values); } catch (Throwable) { return null; } }
$outputs = [];
foreach ($job['texts'] as $text) {  // each in a process of its own, as a compile error cannot be caught
  file_put_contents('output.json', json_encode(array_map(fn() => null, $job['inputs'])));
  if (pcntl_fork() === 0) {
    file_put_contents('output.json', json_encode(array_map(fn($values) => attempt($text, $values), $job['inputs'])));
    exit;
  }
  pcntl_wait($status);
  $outputs[] = json_decode(file_get_contents('output.json'));
}
echo "\\n", json_encode($outputs);
"""
TWIG = """require 'Twig/autoload.php';
function render($text, $values) {
  $loader = new Twig\\Loader\\ArrayLoader(["$text.txt" => $text]);
  return (new Twig\\Environment($loader))->render("$text.txt", $values);
}"""
BLADE = """require 'Illuminate/View/autoload.php';
function render($text, $values) {
  $files = new Illuminate\\Filesystem\\Filesystem; $folder = getcwd(); $name = md5($text);
  $engines = new Illuminate\\View\\Engines\\EngineResolver;
  $compiler = new Illuminate\\View\\Compilers\\BladeCompiler($files, $folder);
  $engines->register('blade', fn() => new Illuminate\\View\\Engines\\CompilerEngine($compiler));
  $finder = new Illuminate\\View\\FileViewFinder($files, [$folder]);
  file_put_contents("$folder/$name.blade.php", $text);
  $views = new Illuminate\\View\\Factory($engines, $finder, new Illuminate\\Events\\Dispatcher);
  return $views->make($name, $values)->render();
}"""
HUGO_CONFIG = """baseURL = "https://example.com/"
enableRobotsTXT = true
disableKinds = ["taxonomy", "term", "sitemap", "rss", "404"]
"""
# One build renders every text as robots.txt's template, and goes on after one that fails.
HUGO_LAYOUT = """{{ $outputs := slice }}
{{- range $number, $text := resources.Get "texts.json" | transform.Unmarshal }}
  {{- $source := resources.FromString (printf "in%d.txt" $number) $text }}
  {{- $result := try (resources.ExecuteAsTemplate (printf "out%d.txt" $number) $ $source).Content }}
  {{- $outputs = $outputs | append (dict "text" (cond $result.Err false $result.Value)) }}
{{- end }}
{{- jsonify $outputs }}"""


def script(command, texts, inputs):
    job = json.dumps({"texts": texts, "inputs": inputs})
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command, input=job, cwd=folder, capture_output=True, text=True, check=True, timeout=600
        )
    return json.loads(done.stdout.rstrip().rpartition("\n")[2])  # a template can print too


def node(render):
    return partial(script, ["node", "-e", NODE % f"(text, values) => {render}"])


def node_template(render):
    return node(f"(async () => {render})().catch(() => null)")


def attempt(render, text, values):
    try:
        return render(text, values)
    except Exception:
        return None


def ruby(library, render):
    return partial(script, ["ruby", "-e", RUBY % (library, render)])


def jinja(texts, inputs, **options):
    import jinja2

    compile_text = cache(jinja2.Environment(**options).from_string)

    def render(text, values):
        return compile_text(text).render(values)

    return [[attempt(render, text, values) for values in inputs] for text in texts]


def django(texts, inputs):
    from django.conf import settings
    from django.template import Context, Engine

    if not settings.configured:
        settings.configure(USE_I18N=False)
    compile_text = cache(Engine().from_string)

    def render(text, values):
        return compile_text(text).render(Context(values))

    return [[attempt(render, text, values) for values in inputs] for text in texts]


def hugo(texts, inputs):
    with tempfile.TemporaryDirectory() as name:
        site, outputs = Path(name), []
        for folder in ("assets", "layouts"):
            (site / folder).mkdir()
        (site / "hugo.toml").write_text(HUGO_CONFIG)
        (site / "layouts/robots.txt").write_text(HUGO_LAYOUT)
        (site / "assets/texts.json").write_text(json.dumps(texts))
        for values in inputs:
            env = {f"HUGO_{key.upper()}": str(value) for key, value in values.items() if value}
            subprocess.run(
                ["hugo"], cwd=site, env=os.environ | env, capture_output=True, text=True, check=True
            )
            built = json.loads((site / "public/robots.txt").read_text())
            outputs.append([None if entry["text"] is False else entry["text"] for entry in built])
    return list(zip(*outputs, strict=True))


BUILDERS = {
    "jinja": jinja,
    "ansible": partial(jinja, trim_blocks=True, keep_trailing_newline=True),
    "jinja-stripped": partial(jinja, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True),
    "django": django,
    "hugo": hugo,
    "nunjucks": node_template("require('nunjucks').renderString(text, values)"),
    "ejs": node_template("require('ejs').render(text, {...values})"),
    "liquidjs": node_template(
        "new (require('liquidjs').Liquid)({strictFilters: true}).parseAndRender(text, values)"
    ),
    "shopify": ruby("liquid", "Liquid::Template.parse(text).render!(values.dup)"),
    "jekyll": ruby("jekyll", "Liquid::Template.parse(text, error_mode: :warn).render!(values.dup)"),
    "rails": ruby("erubi", "scope(*values.values).eval(Erubi::Engine.new(text).src)"),
    "erb": ruby("erb", "ERB.new(text, trim_mode: '-').result(scope(*values.values))"),
    "twig": partial(script, ["php", "-r", PHP % TWIG]),
    "blade": partial(script, ["php", "-r", PHP % BLADE]),
    "route": node("load(text, values).GET().text()"),
    "next": node(
        "require('next/dist/build/webpack/loaders/metadata/resolve-route-data').resolveRobots(load(text, values)())"
    ),
    "next-sitemap": node("nextSitemap(load(text, values))"),
}
