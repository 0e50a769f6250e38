"""Express, Hono, Fastify and build scripts, through the evaluator."""

import json

import pytest

from tests.sources.test_servers import CLAIM, FILE, OPEN, served
from tests.support import CLOSED_ADMIN, EXPECT_ADMIN

TEXT = json.dumps(CLOSED_ADMIN)
EXPRESS = (
    "const express = require('express'), path = require('path'), fs = require('fs')\nconst app = express()\n"
)
HONO = "import { Hono } from 'hono'\nimport { serveStatic } from 'hono/bun'\nconst app = new Hono()\n"
FASTIFY = "const app = require('fastify')()\n"
ROUTE = f"app.get('/robots.txt', (req, res) => res.type('text').send({TEXT}))\n"
STATIC = "app.use(express.static(path.join(__dirname, 'public')))\n"
OTHER_FILE = {"public/robots.txt": OPEN}


def app(code, files=(), **packages):
    dependencies = {"express": "5", "hono": "4", "fastify": "5", **packages}
    page = {"index.html": ""} if "vite" in packages else {}
    return {
        "package.json": json.dumps({"dependencies": dependencies}),
        "server.js": code,
        **page,
        **dict(files),
    }


ROUTER = "const app = require('express').Router()\n" + ROUTE + "module.exports = app"
CLOSES_STAGING = """app.get('/robots.txt', (req, res, next) => {
  if (process.env.NODE_ENV === 'production') return next()
  res.send('User-agent: *\\nDisallow: /')
})
"""
WITH_HOST = """app.get('/robots.txt', (req, res) => {
  const origin = process.env.SITE_URL || `${req.protocol}://${req.get('host')}`
  res.set('Cache-Control', 'public').send(`User-agent: *\\nDisallow: /admin\\nSitemap: ${origin}/sitemap.xml`)
})
"""
PROVED = [
    app(EXPRESS + ROUTE + STATIC, OTHER_FILE),
    app(EXPRESS + CLOSES_STAGING + STATIC, FILE),
    app(EXPRESS + WITH_HOST),
    app(EXPRESS + ROUTE + f"if (process.env.FILES) {STATIC}"),
    app(EXPRESS + STATIC.replace("use(", "use('/a', ") + f"ready().then(() => {{ {STATIC} }})", FILE),
    app(EXPRESS + f"async function start() {{ {ROUTE} await connect() }}\nstart()"),
    app(EXPRESS + STATIC + ROUTE),
    app(EXPRESS + "app.use(expressStaticGzip('public'))", FILE),
    app(FASTIFY + "app.register(require('@fastify/autoload'), { dir: 'plugins' })", FILE),
    app(HONO + "export default app", {**FILE, "wrangler.toml": ""}),
    app(EXPRESS + STATIC + ROUTE.replace("/admin", "/x"), FILE),
    app(EXPRESS + "app.use((req, res, next) => next())\n" + ROUTE + "app.get('*', (req, res) => res.end())"),
    app(EXPRESS + ROUTE.replace("'/robots.txt'", "['/a', /^\\/robots\\.txt$/], cache()")),
    app(EXPRESS + "app.use(require('./seo'))", {"seo.js": ROUTER}),
    app(EXPRESS + "require('./seo')(app)", {"seo.js": f"module.exports = (app) => {{ {ROUTE} }}"}),
    app(
        EXPRESS + "app.get('/robots.txt', require('./h'))",
        {"h.js": f"module.exports = (q, r) => r.end({TEXT})"},
    ),
    app(EXPRESS + "app.get('/robots.txt', (q, r) => r.sendFile('robots.txt', { root: 'public' }))", FILE),
    app(
        EXPRESS + "app.get('/robots.txt', (q, r) => r.sendFile(__dirname + '/a.txt'))",
        {"a.txt": CLOSED_ADMIN},
    ),
    app(EXPRESS + "app.get('/robots.txt', (q, r) => r.send(fs.readFileSync('public/robots.txt')))", FILE),
    app(
        EXPRESS + f"if (process.env.NODE_ENV !== 'production') {ROUTE.replace('/admin', '/')}" + STATIC, FILE
    ),
    app(EXPRESS + "if (process.env.A) app.use(a())\nif (app.get('env')) app.use(b())\n" + ROUTE),
    app(HONO + f"app.get('/robots.txt', (c) => c.text({TEXT}, 200))\nexport default app"),
    app(HONO + f"app.get('/robots.txt', () => new Response({TEXT}))"),
    app(
        HONO + "app.use('/*', serveStatic({ root: './public' }))\napp.get('/robots.txt', (c) => c.text(''))",
        FILE,
    ),
    app(FASTIFY + f"app.route({{ method: 'GET', url: '/robots.txt', handler: async () => {TEXT} }})"),
    app(FASTIFY + f"app.get('/*', async () => 'page')\napp.register(async (app) => {{ {ROUTE} }})"),
    app(EXPRESS + ROUTE + "app.all('*', (req, res) => handle(req, res))", OTHER_FILE, next="15"),
    app(
        EXPRESS + "app.all('*', (req, res) => handle(req, res))\n" + ROUTE.replace("/admin", "/x"),
        FILE,
        next="15",
    ),
    app(EXPRESS + "app.use(express.static('dist'))\n" + ROUTE.replace("/admin", "/x"), FILE, vite="6"),
    app(EXPRESS + "app.use('/assets', express.static('public'))", FILE, vite="6"),
]
NOT_PROVED = [
    app(EXPRESS + STATIC + ROUTE, OTHER_FILE),
    app(EXPRESS + "app.get('*', (req, res) => res.send('page'))\n" + STATIC, FILE),
    app(EXPRESS + "app.get('/:slug', (req, res) => res.send('page'))\n" + ROUTE),
    app(EXPRESS + "app.use('/api', require('./seo'))", {"seo.js": ROUTER}),
    app(EXPRESS, {"seo.js": ROUTER}),
    app(EXPRESS + f"if (process.env.RULES) {ROUTE}"),
    app(EXPRESS + f"ready().then(() => {{ {ROUTE.replace('/admin', '/x')} }})", FILE, next="15"),
    app(EXPRESS + ROUTE.replace("type('text')", "status(404)")),
    app(EXPRESS + "app.get('/robots.txt', require('proxy')())\n" + STATIC, FILE),
    app(EXPRESS + "app.use(require('express-robots-txt')({}))\n" + STATIC, FILE),
    app(
        EXPRESS
        + f"let t = {TEXT}\napp.post('/', (q) => {{ t = q.body }})\napp.get('/robots.txt', (q, r) => r.send(t))"
    ),
    app(HONO + f"app.basePath('/api').get('/robots.txt', (c) => c.text({TEXT}))"),
    app(HONO + f"app.get('/robots.txt', (c) => {{ c.status(500); return c.text({TEXT}) }})"),
    app(HONO + f"app.get('/robots.txt', (c) => c.text({TEXT}, {{ status: 404 }}))"),
    app(FASTIFY + f"app.register(async (app) => {{ {ROUTE} }}, {{ prefix: '/v1' }})"),
    app(
        FASTIFY + "app.register(require('@fastify/static'), { root: __dirname + '/public', prefix: '/p/' })",
        FILE,
    ),
    app(EXPRESS + ROUTE + "{{{"),
    app(EXPRESS + STATIC, {"robots.txt": CLOSED_ADMIN, "public/index.html": ""}),
]


@pytest.mark.parametrize("files", PROVED)
def test_the_claim_is_proved_on_what_the_server_answers(project, files):
    result = project.lay(files).run(CLAIM)
    assert result.code == 0, result


@pytest.mark.parametrize("files", NOT_PROVED)
def test_a_text_that_crawlers_may_not_get_proves_nothing(project, files):
    result = project.lay(files).run(CLAIM)
    assert result.code == 1, result


def before_the_folder(body):
    return app(EXPRESS + f"app.use((req, res, next) => {{ {body} }})\n" + STATIC, FILE)


LOGIN = "const login = (req, res, next) => req.session.user ? next() : res.redirect('/login')\n"
REDIRECTS = "".join(f"app.use((q, r, next) => q.a{n} ? r.redirect('/') : next())\n" for n in range(14))
HONO_ROUTE = f"app.get('/robots.txt', (c) => c.text({TEXT}))"
HOOK = (
    "app.addHook('onRequest', async (req, reply) => { if (!req.headers.token) reply.code(401).send('') })\n"
)


@pytest.mark.parametrize(
    ("files", "is_in_the_way"),
    [
        (app(EXPRESS + LOGIN + "app.use(login)\n" + STATIC, FILE), True),
        (app(EXPRESS + LOGIN + ROUTE.replace("txt',", "txt', login,")), True),
        (app(EXPRESS + LOGIN + "app.use(login, express.static('dist'))", FILE, vite="6"), True),
        (
            app(EXPRESS + LOGIN + "app.use(login)\napp.all('*', (q, r) => handle(q, r))", FILE, next="15"),
            True,
        ),
        (
            app(EXPRESS + LOGIN + "app.use(login)\napp.use((q, r) => r.status(404).end())", FILE, vite="6"),
            False,
        ),
        (app(EXPRESS + LOGIN + "app.use('/admin', login)\n" + STATIC + "app.use(login)", FILE), False),
        (app(EXPRESS + "app.use(require('express-basic-auth')({}))\n" + ROUTE), True),
        (app(EXPRESS + "app.use(require('passport').session(), require('cors')())\n" + ROUTE), False),
        (
            before_the_folder("req.get('x-api-key') === process.env.API_KEY ? next() : res.sendStatus(401)"),
            True,
        ),
        (before_the_folder("next(req.isAuthenticated() ? undefined : new Error('no'))"), True),
        (before_the_folder("req.path.startsWith('/en/') ? next() : res.redirect('/en' + req.path)"), True),
        (
            before_the_folder("req.path === '/robots.txt' || req.user ? next() : res.redirect('/login')"),
            False,
        ),
        (before_the_folder("req.secure ? next() : res.redirect(`https://a.com${req.url}`)"), False),
        (before_the_folder("req.method === 'OPTIONS' ? res.sendStatus(204) : next()"), False),
        (
            app(
                HONO + "app.use(async (c, next) => { if (!c.req.header('cookie')) throw 401 })\n" + HONO_ROUTE
            ),
            True,
        ),
        (app(HONO + "app.use(async (c, next) => { await next(); c.status(200) })\n" + HONO_ROUTE), False),
        (app(EXPRESS + LOGIN + REDIRECTS + "app.use(login)\n" + ROUTE), True),
        (app(EXPRESS + REDIRECTS + ROUTE), False),
        (app(FASTIFY + ROUTE + HOOK), True),
        (app(FASTIFY + f"app.register(async (app) => {{ {HOOK} }})\n" + ROUTE), False),
        (
            app(FASTIFY + f"app.register(require('fastify-plugin')(async (app) => {{ {HOOK} }}))\n" + ROUTE),
            True,
        ),
    ],
)
def test_a_middleware_that_turns_a_crawler_away(project, files, is_in_the_way):
    result = project.lay(files).run(CLAIM)
    assert (result.code, "gets /robots.txt first" in result.out) == (is_in_the_way, is_in_the_way), result


@pytest.mark.parametrize(
    "code", ["", STATIC.replace("public", "www"), "app.use('/js', express.static('js'))"]
)
def test_a_file_that_the_server_never_sends_gets_a_warning(project, code):
    assert [rule for *_, rule in project.lay(app(EXPRESS + code, FILE)).findings()] == ["file-not-served"]
    assert "a server in front may" in project.lay({"nginx.conf": ""}).run(CLAIM).out


def test_a_server_that_does_not_parse_is_named(project):
    assert "server.js cannot be parsed" in project.lay(app(EXPRESS + STATIC + "{{{", FILE)).run(CLAIM).out


def test_the_rest_of_a_large_server_is_not_run(project):
    chain = {f"m{number}.js": f"require('./m{number + 1}')" for number in range(600)}
    project.lay(app(EXPRESS + "app.use('/api', require('./m0'))\n" + ROUTE, {**chain, "m600.js": ""}))
    assert project.run(CLAIM).code == 0


@pytest.mark.parametrize("packages", [{}, {"vite": "6"}])
def test_a_server_past_the_limit_is_undecided(project, packages):
    branches = "".join(f"if (process.env.A{n}) app.use('/{n}', express.static('a'))\n" for n in range(20))
    result = project.lay(app(EXPRESS + branches + STATIC, FILE, **packages)).run(CLAIM)
    assert result.code == 1 and "server.js is too large" in result.out


def test_a_write_inside_a_package_script_is_undecided(project):
    project.lay(build("", files=FILE, script="""node -e "fs.writeFileSync('dist/robots.txt', '')" """))
    assert "package.json writes robots.txt in the build" in project.run(CLAIM).out


def test_a_prefix_gets_a_warning_at_its_line(project):
    project.lay(app(EXPRESS + STATIC.replace("use(", "use('/static', "), FILE))
    assert ("server.js", 3, "file-not-served") in project.findings()


FS = "import fs from 'node:fs'\nimport { writeFile } from 'fs/promises'\nimport path from 'path'\n"
WRITE = f"fs.writeFileSync(path.join('dist', 'robots.txt'), {TEXT})\n"
TO_PUBLIC = WRITE.replace("dist", "public")


def build(code, when="postbuild", files=OTHER_FILE, script="node scripts/seo.mjs"):
    package = {"devDependencies": {"vite": "6"}, "scripts": {"build": "vite build", when: script}}
    return {"package.json": json.dumps(package), "scripts/seo.mjs": FS + code, "index.html": "", **files}


@pytest.mark.parametrize(
    "files",
    [
        build(WRITE),
        build(TO_PUBLIC, "prebuild"),
        build(f"try {{ await sitemap(); {TO_PUBLIC} }} catch {{}}", "prebuild", FILE),
        build(f"await writeFile(new URL('../dist/robots.txt', import.meta.url), {TEXT})"),
        build(
            f"async function main() {{ await writeFile('dist/robots.txt', {TEXT}) }}\nmain().catch(console.error)"
        ),
        build(f"try {{ fs.mkdirSync('dist'); {WRITE} }} catch {{}}\nprocess.exit(0)"),
        build(
            f"const write = (name, text) => fs.writeFileSync(`dist/${{name}}`, text)\nwrite('robots.txt', {TEXT})"
        ),
        build(
            "fs.copyFileSync('robots.live.txt', 'dist/robots.txt')", files={"robots.live.txt": CLOSED_ADMIN}
        ),
        build(WRITE.replace("/admin", "/x"), "seo", FILE),
        build("fs.writeFileSync('dist/sitemap.xml', fs.readFileSync('public/robots.txt'))", files=FILE),
    ],
)
def test_the_claim_is_proved_on_what_the_build_leaves(project, files):
    result = project.lay(files).run(CLAIM)
    assert result.code == 0, result


@pytest.mark.parametrize(
    "files",
    [
        build(WRITE, "prebuild"),
        build("fs.unlinkSync('dist/robots.txt')", files=FILE),
        build(WRITE, files=FILE, script="other-runner ./scripts/seo.mjs"),
        build(
            "", files={**FILE, "vite.config.js": "export default copy({ src: 'a', rename: 'robots.txt' })"}
        ),
        build(TO_PUBLIC),
        build(f"if (!fs.existsSync('dist/robots.txt')) {WRITE}"),
        build(WRITE + "fs.appendFileSync('dist/robots.txt', 'Allow: /admin')"),
        build("fs.writeFileSync('dist/robots.txt', await rules())", files=FILE),
        build("const to = path.join(out(), 'robots.txt')\nfs.writeFileSync(to, '')", files=FILE),
        build("", files={**FILE, "seo.py": "open('dist/robots.txt', 'w')"}, script="python seo.py"),
        build(
            "",
            files={**FILE, "vite.config.js": FS + f"export default {{ plugins: [{{ a() {{ {WRITE} }} }}] }}"},
        ),
    ],
)
def test_a_write_that_cannot_be_followed_proves_nothing(project, files):
    result = project.lay(files).run(CLAIM)
    assert result.code == 1, result


def test_a_committed_copy_of_what_the_script_writes_is_no_rival(project):
    files = build(TO_PUBLIC, "prebuild")
    assert served(project, files) == {"scripts/seo.mjs": "yes", "public/robots.txt": "no"}
    assert "competing-sources" not in [rule for *_, rule in project.findings()]


def test_the_hook_follows_what_a_server_imports_from_outside_its_folder(repo):
    files = app(EXPRESS + STATIC.replace("use(", "use(require('../prefix'), "), FILE)
    files["robots-lint.toml"] = EXPECT_ADMIN
    repo.lay({f"web/{name}": text for name, text in files.items()})
    repo.lay({"prefix.js": "module.exports = '/'"}).commit()
    assert repo.stage({"prefix.js": "module.exports = '/files'"}).stops()
