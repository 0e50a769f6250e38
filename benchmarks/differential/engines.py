"""The real engines. Each builder takes sources and sets of inputs, and gives each source's output for each set."""

import json
import os
import subprocess
import tempfile
from functools import partial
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
def scope(alpha, beta, colour) = binding
puts JSON.generate(job['texts'].map { |text| job['inputs'].map { |values| %s } })
"""
PHP = """
$job = json_decode(stream_get_contents(STDIN), true);
%s
$all = fn($text) => array_map(fn($values) => render($text, $values), $job['inputs']);
echo json_encode(array_map($all, $job['texts']));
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
HUGO = """disableKinds = ["home", "section", "taxonomy", "term", "sitemap", "rss", "404"]
outputs.page = ["text"]
outputFormats.text = { mediaType = "text/plain", isPlainText = true }
"""


def script(command, texts, inputs):
    job = json.dumps({"texts": texts, "inputs": inputs})
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(
            subprocess.run(command, input=job, cwd=folder, capture_output=True, text=True, check=True).stdout
        )


def node(render):
    return partial(script, ["node", "-e", NODE % f"(text, values) => {render}"])


def ruby(library, render):
    return partial(script, ["ruby", "-e", RUBY % (library, render)])


def jinja(texts, inputs, **options):
    import jinja2

    templates = map(jinja2.Environment(**options).from_string, texts)
    return [[template.render(values) for values in inputs] for template in templates]


def django(texts, inputs):
    from django.conf import settings
    from django.template import Context, Engine

    settings.configure(USE_I18N=False)
    return [
        [template.render(Context(values)) for values in inputs]
        for template in map(Engine().from_string, texts)
    ]


def hugo(texts, inputs):
    with tempfile.TemporaryDirectory() as name:
        site, outputs = Path(name), []
        for folder in ("content", "layouts/_default"):
            (site / folder).mkdir(parents=True)
        (site / "hugo.toml").write_text(HUGO)
        for number, text in enumerate(texts):
            (site / f"content/p{number}.md").write_text(f"---\nlayout: t{number}\n---\n")
            (site / f"layouts/_default/t{number}.txt").write_text(text)
        for values in inputs:
            env = {f"HUGO_{key.upper()}": str(value) for key, value in values.items() if value}
            subprocess.run(
                ["hugo"], cwd=site, env=os.environ | env, capture_output=True, text=True, check=True
            )
            outputs.append(
                [(site / f"public/p{number}/index.txt").read_text() for number in range(len(texts))]
            )
    return list(zip(*outputs, strict=True))


BUILDERS = {
    "jinja": jinja,
    "ansible": partial(jinja, trim_blocks=True, keep_trailing_newline=True),
    "jinja-stripped": partial(jinja, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True),
    "django": django,
    "hugo": hugo,
    "nunjucks": node("require('nunjucks').renderString(text, values)"),
    "ejs": node("require('ejs').render(text, {...values})"),
    "liquidjs": node("new (require('liquidjs').Liquid)().parseAndRender(text, values)"),
    "shopify": ruby("liquid", "Liquid::Template.parse(text).render!(values.dup)"),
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
