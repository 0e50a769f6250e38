"""Web servers, hosts and routes in other languages: found by their lines, and never run."""

import json

import pytest

from tests.support import CLOSED_ADMIN

CLAIM = "--expect=/admin must be blocked for Googlebot"
FILE = {"public/robots.txt": CLOSED_ADMIN}
OPEN = "User-agent: *\nDisallow: /other\n"
NEXT = {"package.json": '{"dependencies": {"next": "15"}}'}
RETURN = 'location = /robots.txt { return 200 "User-agent: *"; }'
PHP = "location / { try_files $uri /index.php; }\nlocation ~ \\.php$ { fastcgi_pass php:9000; }"
PROXY = "location / { proxy_pass http://app; }"


def server(body, host="a.com"):
    return f"server {{\nserver_name {host};\n{body}\n}}\n"


def vercel(**keys):
    return json.dumps(keys, indent=1)


def served(project, files):
    sources = project.lay(files).run("show", "--format=json").json["sources"]
    return {source["path"]: source["served"] for source in sources}


TAKING = [
    ("koa.js", "const fence = /```/\nrouter.get('/robots.txt', rules)\nconst text = `a`"),
    ("main.go", 'http.HandleFunc("/robots.txt", rules)'),
    ("nginx.conf", server(RETURN)),
    ("nginx.conf", "\ufeff" + server(RETURN).replace("\n", "\r\n")),
    ("nginx.conf", server(RETURN, "a.dev staging.a.dev")),
    ("nginx.conf", server("location / {\n" + RETURN + "\n}")),
    ("snippet.conf", RETURN),
    ("k8s/map.yaml", "data:\n  conf: |\n    " + RETURN),
    ("site.conf.j2", server("{% if x %}\n" + RETURN + "\n{% endif %}", "{{ host }}")),
    ("nginx.conf", server("location ~ ^/(favicon.ico|robots\\.txt)$ { deny all; }")),
    ("nginx.conf", server(PROXY + "location = /robots.txt { proxy_pass http://other; }")),
    ("nginx.conf", server("rewrite ^/robots.txt$ /robots.php last;")),
    ("nginx.conf", server("rewrite ^/robots.txt$ https://b.com/robots.txt;")),
    ("nginx.conf", server("location = /robots.txt { if ($host != a.com) { return 403; } }")),
    ("nginx.conf", server("if ($uri = /robots.txt) { return 403; }")),
    ("nginx.conf", server("location = /robots.txt { alias /etc/rules.txt; }")),
    ("nginx.conf", server("location /robots.txt { allow all; }\nlocation ~* ^.+\\.(md|txt)$ { deny all; }")),
    ("nginx.conf", server("location /robots.txt { allow all; }\nlocation ~ txt$ { try_files /a.txt =404; }")),
    ("nginx.conf", server('auth_basic "a";\nlocation = /robots.txt { access_log off; }')),
    ("nginx.conf", server("location = /robots.txt { deny all; allow all; }")),
    ("nginx.conf", server("return 503;\nlocation = /robots.txt { access_log off; }")),
    ("nginx.conf", server("location = /robots.txt { alias /etc/nginx/robots.txt; }")),
    ("nginx.conf", server("root /srv/public;\nlocation = /robots.txt { root /srv/shared; }")),
    ("nginx.conf", server(RETURN, "speed-test.com")),
    ("nginx.conf", 'server {\nlocation = /robots.txt { return 200 "User-agent'),
    ("snippet.conf", RETURN.replace(" {", "\n{")),
    ("nginx/sites-available/a.com", server(RETURN)),
    ("nginx/sites-enabled/shop", server(RETURN)),
    ("docker/nginx-site", server(RETURN)),
    ("nginx.conf", server("location ~ ^/(robots|humans)\\.txt$ { return 404; }")),
    ("nginx.conf", server("location ~ ^/(ads|robots)\\.txt$ { return 404; }")),
    ("nginx.conf", "map $uri $new { /robots.txt /a.txt; }\n" + server("if ($new) { rewrite ^ $new; }")),
    ("nginx.conf", server("location = /robots.txt { include snippets/closed.conf; }")),
    (
        "server.js",
        "createServer((req, res) => {\n  if (req.url == '/robots.txt') {\n    res.end(rules)\n  }\n})",
    ),
    ("Dockerfile", f"FROM nginx\nRUN echo 'server {{ {RETURN} }}' > /etc/nginx/conf.d/default.conf"),
    ("k8s/ingress.yaml", "- path: /robots.txt\n  pathType: Exact\n  backend:\n    service: a"),
    ("compose.yaml", "labels:\n- traefik.http.routers.a.rule=Path(`/robots.txt`)"),
    ("app.yaml", "handlers:\n- url: /robots.txt\n  static_files: closed.txt"),
    ("web.config", '<match url="^robots\\.txt$" /><action type="Rewrite" url="robots.ashx" />'),
    ("netlify.toml", '[[edge_functions]]\npath = "/robots.txt"\nfunction = "seo"'),
    (
        "netlify/edge-functions/seo.ts",
        'export default rules\nexport const config: Config = { path: "/robots.txt" }',
    ),
    ("functions/robots.txt.js", "export const onRequest = () => new Response('')"),
    ("vercel.json", vercel(redirects=[{"source": "/robots.txt", "destination": "/api/robots.txt"}])),
    ("public/.htaccess", '<FilesMatch "^(robots\\.txt|a)$">\nRequire all denied\n</FilesMatch>'),
    ("public/.htaccess", "Redirect gone /robots.txt"),
    ("public/.htaccess", "RewriteRule ^robots.txt$ index.php?url=/robots.txt"),
    (
        "public/.htaccess",
        "RewriteCond %{HTTP_HOST} ^qa\\. [OR]\nRewriteCond %{HTTPS} on\nRewriteRule ^robots.txt a",
    ),
    ("Caddyfile", 'a.com {\n respond /robots.txt "x"\n handle {\n  header A b\n }\n}'),
    ("Caddyfile", "a.com {\n handle /robots.txt {\n  root * /etc/caddy\n  file_server\n }\n}"),
    ("Caddyfile", "a.com {\n file_server {\n  hide .git robots.txt\n }\n}"),
    ("main.go", '{"GET", "/robots.txt", h.rules},'),
    ("main.go", 'if r.URL.Path == "/robots.txt" {\n\tw.Write(rules)\n}'),
    (
        "main.go",
        'r.GET("/robots.txt", func() {\n\tif a {\n\t\treturn\n\t}\n\tc.File("public/robots.txt")\n})',
    ),
    ("app.rb", 'disable :static\nget "/robots.txt" do\n  "User-agent: *"\nend'),
    ("Caddyfile", 'a.com {\n respond /robots.txt "User-agent: *"\n}'),
    ("Caddyfile", 'a.com {\n @bots path /robots.txt\n respond @bots "x"\n}'),
    ("Caddyfile", 'a.com {\n handle /robots.txt {\n  respond "x"\n }\n handle {\n  file_server\n }\n}'),
    ("Caddyfile", "a.com {\n reverse_proxy /robots.txt other:80\n reverse_proxy app:80\n}"),
    ("Caddyfile", "a.com {\n rewrite /robots.txt /robots.php\n}"),
    (
        "public/.htaccess",
        "RewriteCond %{REQUEST_FILENAME} !-f\nRewriteRule a b\nRewriteRule ^robots\\.txt$ r.php",
    ),
    ("public/.htaccess", "RewriteCond %{REQUEST_URI} ^/robots.txt\nRewriteRule .* - [F]"),
    ("public/.htaccess", "RewriteCond %{HTTP_HOST} !^a.com\nRewriteRule ^robots.txt$ closed.txt"),
    ("site.conf", "<VirtualHost *:80>\nRedirect 301 /robots.txt https://b.com/robots.txt\n</VirtualHost>"),
    ("vercel.json", vercel(redirects=[{"source": "/robots.txt", "destination": "https://b.com/robots.txt"}])),
    ("vercel.json", vercel(routes=[{"src": "/robots.txt", "dest": "/api/rules"}])),
    ("netlify.toml", '[[redirects]]\nfrom = "/robots.txt"\nto = "/fn"\nforce = true'),
    ("public/_redirects", "/robots.txt /fn 200!"),
    ("firebase.json", '{"hosting": [{"redirects": [{"source": "/robots.txt", "destination": "/x"}]}]}'),
    ("main.go", 'mux.HandleFunc("GET /robots.txt", s.rules)'),
    ("main.go", 'const rulesPath = "/robots.txt"\nr.GET(rulesPath, rules)'),
    ("main.go", 'switch r.URL.Path {\ncase "/robots.txt":\n\tio.WriteString(w, "User-agent: *")\n}'),
    ("main.rs", 'Router::new().route("/robots.txt", get(rules))'),
    ("main.rs", '#[get("/robots.txt")]\nfn rules() {}'),
    ("A.java", '@GetMapping(value = "/robots.txt", produces = "text/plain")\nString rules() {}'),
    ("A.kt", 'get("/robots.txt") {\n  call.respondText(rules)\n}'),
    ("A.cs", 'app.MapGet("/robots.txt", () => rules);'),
    ("router.ex", 'get "/robots.txt", PageController, :rules'),
    ("a.controller.ts", "@Get('robots.txt')\nrules() {}"),
    ("rules.ts", "'/robots.txt': { proxy: 'https://b.com/robots.txt' },"),
    ("config.ru", 'map "/robots.txt" do\n  run Rules\nend'),
    ("worker.js", "if (url.pathname === '/robots.txt') {\n  return new Response('User-agent: *')\n}"),
]
HARMLESS = [
    ("nginx.conf", "map $uri $logs { /robots.txt 0; }\n" + server("access_log a.log combined if=$logs;")),
    ("nginx.conf", server("location = /robots.txt { include snippets/security-headers.conf; }")),
    ("nginx.conf", server("location ~ ^/(robots|humans)\\.txt$ { access_log off; }")),
    ("nginx.conf", server("# " + RETURN + "\nlocation = /robots.txt { access_log off; }")),
    ("nginx.conf", server(RETURN, "staging.a.com") + server(RETURN, "api.a.com")),
    ("nginx.staging.conf", server(RETURN)),
    ("nginx.conf", server("return 301 https://a.com;\n" + RETURN) + server("")),
    ("nginx.conf", server(RETURN.replace("/robots", "/blog/robots"))),
    ("nginx.conf", server(RETURN.replace("= ", "") + "location ~* \\.(css|txt)$ { expires 1d; }")),
    ("nginx.conf", server("location ~ ^/(?!robots.txt) { return 403; }")),
    ("nginx.conf", server("location = /robots.txt { alias /srv/public/robots.txt; }")),
    ("nginx.conf", server("location = /robots.txt { if ($host = staging.a.com) { return 403; } }")),
    ("nginx.conf", server(PROXY + "location = /robots.txt { proxy_pass http://app/robots.txt; }")),
    ("nginx.conf", server("rewrite ^/robots.txt$ /public/robots.txt;")),
    ("nginx.conf", server(PHP + "location = /robots.txt { log_not_found off; }")),
    ("nginx.conf", server('auth_basic "a";\nlocation = /robots.txt { auth_basic off; }')),
    ("nginx.conf", server("location = /robots.txt { allow all; }\nlocation ~* \\.txt$ { deny all; }")),
    ("render.yaml", "routes:\n- source: /robots.txt\n  destination: /robots.txt"),
    (
        "staticwebapp.config.json",
        '{"routes": [{"route": "/robots.txt"},\n{"route": "/a", "redirect": "/b"}]}',
    ),
    (
        "main.go",
        'a := http.FileServer(d)\nhttp.Handle("/a/", http.StripPrefix("/a/", a))\nhttp.Handle("/", a)',
    ),
    ("k8s/pod.yaml", "livenessProbe:\n  httpGet:\n    path: /robots.txt\n    port: 80"),
    ("app.yaml", "handlers:\n- url: /robots\\.txt\n  static_files: public/robots.txt"),
    ("public/blog/.htaccess", "RewriteRule ^robots.txt$ index.php"),
    ("public/.htaccess", "Redirect /old /robots.txt"),
    ("jail.conf", "ignoreregex = robots.txt"),
    ("Caddyfile", "a.com {\n header /robots.txt Cache-Control no-cache\n}"),
    ("Caddyfile", 'staging.a.com {\n respond /robots.txt "x"\n}'),
    ("Caddyfile", "a.com {\n @app not path /robots.txt\n reverse_proxy @app app:80\n}"),
    ("Caddyfile", "a.com {\n @s {\n  host qa.a.com\n  path /robots.txt\n }\n respond @s 403\n}"),
    ("Caddyfile", 'a.com {\n respond /robots.txt "x"\n handle {\n  file_server\n }\n}'),
    ("Caddyfile", "a.com {\n handle /robots.txt {\n  root * /srv\n  file_server\n }\n}"),
    ("Caddyfile", "a.com {\n reverse_proxy /robots.txt app:80\n reverse_proxy app:80\n}"),
    ("public/.htaccess", "RewriteCond %{REQUEST_FILENAME} !-f\nRewriteRule ^robots\\.txt$ r.php"),
    ("public/.htaccess", "RewriteCond %{REQUEST_URI} !^/robots.txt\nRewriteRule .* index.php"),
    ("public/.htaccess", "RewriteCond %{HTTP_HOST} ^staging\\.\nRewriteRule ^robots.txt$ closed.txt"),
    (
        "public/.htaccess",
        'RewriteRule ^robots.txt$ - [L]\n<Files "robots.txt">\nRequire all granted\n</Files>',
    ),
    ("site.conf", "Alias /robots.txt /srv/public/robots.txt\nProxyPass /robots.txt !"),
    ("site.conf", "<VirtualHost *>\nServerName dev.a.com\nRedirect /robots.txt /x\n</VirtualHost>"),
    ("vercel.json", vercel(rewrites=[{"source": "/robots.txt", "destination": "/api/rules"}])),
    ("vercel.json", vercel(headers=[{"source": "/robots.txt"}], routes=[{"src": "/robots.txt"}])),
    ("vercel.json", vercel(routes=[{"src": "/robots.txt", "dest": "/robots.txt"}])),
    ("vercel.json", vercel(routes=[{"handle": "filesystem"}, {"src": "/robots.txt", "dest": "/fn"}])),
    ("netlify.toml", '[[redirects]]\nfrom = "/robots.txt"\nto = "/fn"'),
    ("public/_redirects", "# /robots.txt /fn 200!\nhttps://a.netlify.app/robots.txt /closed.txt 200!"),
    ("firebase.json", '{"hosting": {"rewrites": [{"source": "/robots.txt", "function": "x"}]}}'),
    ("main.go", '// mux.HandleFunc("/robots.txt", rules)\n/*\nr.GET("/robots.txt", rules)\n*/'),
    ("main_test.go", 'mux.HandleFunc("/robots.txt", rules)'),
    ("main.go", 'client.Get(origin + "/robots.txt")\nskip := []string{"/robots.txt", "/favicon.ico"}'),
    ("main.go", 'switch p {\ncase "/robots.txt":\n\treturn true\n}'),
    ("main.go", 'r.StaticFile("/robots.txt", "./public/robots.txt")'),
    ("main.go", 'mux.Handle("/robots.txt", http.FileServer(http.Dir("public")))'),
    (
        "main.go",
        'r.GET("/robots.txt", rules)\nfunc rules() {\n\thttp.ServeFile(w, r, "public/robots.txt")\n}',
    ),
    ("index.php", "$app->get('/robots.txt', fn () => 'User-agent: *');"),
    ("help.py", """HELP = 'add path("robots.txt", view) to the patterns'"""),
    ("help.js", "const sample = `\napp.get('/robots.txt', rules)\n`"),
    ("audit.ts", "const address = new URL('/robots.txt', origin)"),
    ("App.jsx", '<Route path="/robots.txt" element={<RobotsTxt />} />'),
    ("rules.ts", "'/robots.txt': { headers: { 'content-type': 'text/plain' } },"),
    ("skip.ts", "const isRobotsTxt = pathname === '/robots.txt'"),
    ("dev.ts", "server.middlewares.use('/robots.txt', (req, res) => res.end())"),
    ("app.rb", 'get "/robots.txt" do\n  "User-agent: *"\nend'),
    ("check.js", "axios.get('/robots.txt', { timeout: 1 })\nawait fetch('/robots.txt')"),
]


@pytest.mark.parametrize(("name", "text"), TAKING)
def test_what_takes_the_url_leaves_the_file_in_doubt(project, name, text):
    assert served(project, {**FILE, name: text}) == {"public/robots.txt": "unknown"}
    assert project.run(CLAIM).code == 1


@pytest.mark.parametrize(("name", "text"), HARMLESS)
def test_what_only_names_the_url_costs_no_proof(project, name, text):
    assert project.lay({**FILE, name: text}).run(CLAIM).code == 0


def test_the_doubt_points_at_the_line(project):
    project.lay({**FILE, "nginx.conf": server(RETURN)})
    assert ("nginx.conf", 3) in [finding[:2] for finding in project.findings(CLAIM)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("nginx.conf", server("location = /robots.txt { alias /srv/robots-live.txt; }")),
        ("nginx.conf", server("location = /robots.txt { try_files /robots-live.txt =404; }")),
        ("public/.htaccess", "RewriteRule ^robots\\.txt$ robots-live.txt [L]"),
        ("public/_redirects", "/robots.txt /robots-live.txt 200!"),
    ],
)
def test_another_file_that_is_plainly_sent_is_the_one_that_is_judged(project, name, text):
    files = {**NEXT, "public/robots.txt": OPEN, "public/robots-live.txt": CLOSED_ADMIN, name: text}
    assert served(project, files) == {"public/robots.txt": "no", "public/robots-live.txt": "yes"}
    assert project.run(CLAIM).code == 0


def test_a_rewrite_to_a_handler_that_is_read_keeps_its_proofs(project):
    handler = f"export const GET = () => new Response({json.dumps(CLOSED_ADMIN)})"
    rewrite = vercel(rewrites=[{"source": "/robots.txt", "destination": "/api/robots.txt"}])
    project.lay({**NEXT, "app/api/robots.txt/route.ts": handler, "vercel.json": rewrite})
    assert project.run(CLAIM).code == 0


def test_on_cloudflare_a_redirect_beats_the_file(project):
    files = {**FILE, "wrangler.toml": "", "public/_redirects": "/robots.txt /fn 200"}
    assert served(project, files) == {"public/robots.txt": "unknown"}


def test_a_host_config_that_does_not_parse_is_named(project):
    result = project.lay({**FILE, "firebase.json": '{"source": "/robots.txt"'}).run(CLAIM)
    assert result.code == 1 and "firebase.json" in result.out


def test_a_server_in_front_counts_for_a_site_in_a_folder(project):
    files = {"web/package.json": NEXT["package.json"], "web/public/robots.txt": CLOSED_ADMIN}
    assert served(project, {**files, "deploy/nginx.conf": server(RETURN)}) == {
        "web/public/robots.txt": "unknown"
    }


def test_the_route_of_another_service_says_nothing_of_the_site(project):
    files = {**NEXT, **FILE, "shop/go.mod": "", "shop/main.go": 'r.GET("/robots.txt", rules)'}
    assert served(project, files) == {"public/robots.txt": "yes"}
    assert project.run(CLAIM).code == 0


@pytest.mark.parametrize(
    "files",
    [
        {},
        {**FILE, "api/templates/home.html": ""},
        {**FILE, "api/main.go": 'r.GET("/robots.txt", rules)\n\n\nr.Static("/", "../public")'},
    ],
)
def test_a_service_counts_if_it_has_pages_or_is_the_only_one(project, files):
    files = {"api/go.mod": "", "api/main.go": 'r.GET("/robots.txt", rules)', **files}
    assert served(project, files)["api/main.go"] == "unknown"


def test_nginx_ignores_htaccess(project):
    files = {".htaccess": "RewriteRule ^robots.txt$ r.php", "compose.yaml": "a: nginx\nb: php:fpm"}
    assert (".htaccess", 1, "file-not-served") in project.lay(files).findings()
    assert project.lay(FILE).run(CLAIM).code == 0


def test_an_image_that_leaves_the_file_out(project):
    image = "FROM nginx\nCOPY public/ /usr/share/nginx/html/\n"
    project.lay({"Dockerfile": image, "robots.txt": CLOSED_ADMIN, "public/index.html": ""})
    assert ("Dockerfile", 2, "file-not-served") in project.findings()
    assert project.lay({"Dockerfile": image + "COPY robots.txt /usr/share/nginx/html/"}).run(CLAIM).code == 0


@pytest.mark.parametrize(
    "code",
    [
        'mux.Handle("/public/", http.FileServer(http.FS(assets)))',
        'mux.Handle("/a/", http.StripPrefix("/a/", files))\nfiles := http.FileServer(http.Dir("public"))',
        'r.Static("/assets", "./public")',
    ],
)
def test_a_go_file_server_under_a_prefix(project, code):
    project.lay({**FILE, "main.go": code})
    assert ("main.go", 1, "file-not-served") in project.findings()
    project.write("main.go", 'mux.Handle("/", http.FileServer(http.Dir("public")))')
    assert project.run(CLAIM).code == 0


def test_a_bundle_is_no_evidence_and_a_config_past_the_limit_is_named(project):
    assert project.lay({**FILE, "public/app.js": "'/robots.txt';" + " " * 2**20}).run(CLAIM).code == 0
    assert "500 times, the limit" in project.lay({"nginx.conf": RETURN * 501}).run(CLAIM).out


def test_deep_nesting_is_no_error(project):
    assert served(project, {**FILE, "nginx.conf": RETURN + "a {" * 5000}) == {"public/robots.txt": "unknown"}


RAILS = {"config/routes.rb": 'get "/robots.txt", to: "pages#rules"'}
CONTROLLER = "app/controllers/pages_controller.rb"
VIEW = "app/views/pages/rules.text.erb"


def test_rails_renders_the_view_of_the_action(project):
    assert project.lay({**RAILS, VIEW: CLOSED_ADMIN}).run(CLAIM).code == 0
    assert served(project, FILE) == {VIEW: "no", "public/robots.txt": "yes"}
    no_files = {"config/environments/production.rb": "config.public_file_server.enabled = false"}
    assert served(project, no_files) == {VIEW: "yes", "public/robots.txt": "yes"}


def test_a_rails_view_needs_a_route_and_no_login(project):
    view = {"app/views/pages/robots.text.erb": CLOSED_ADMIN}
    assert ("config/routes.rb", 1, "file-not-served") in project.lay(
        {**view, "config/routes.rb": ""}
    ).findings()
    base = {"app/controllers/application_controller.rb": "before_action :authenticate_user!\n"}
    project.lay({**RAILS, **base, CONTROLLER: "class Pages < ApplicationController\n"})
    assert "asks for a login" in project.run(CLAIM).out
    project.write(CONTROLLER, "class Pages < ApplicationController\nskip_before_action :authenticate_user!")
    assert project.run(CLAIM).code == 0


@pytest.mark.parametrize(
    ("block", "code"), [("scope '/seo'", 1), ("namespace :api", 1), ("scope '(:locale)'", 0)]
)
def test_a_rails_route_under_a_prefix(project, block, code):
    routes = f"draw do\n  {block} do\n    {RAILS['config/routes.rb']}\n  end\nend\n"
    project.lay({"config/routes.rb": routes, VIEW: CLOSED_ADMIN})
    assert project.run(CLAIM, VIEW).code == code


def test_a_rails_action_that_answers_itself(project):
    view = "app/views/pages/robots.text.erb"
    project.lay({**RAILS, view: CLOSED_ADMIN, CONTROLLER: "def rules\n  render plain: Setting.rules\nend"})
    assert project.run(CLAIM).code == 1


def test_a_rails_action_that_sends_a_file(project):
    action = 'def rules\n  render plain: File.read("config/robots.#{Rails.env}.txt")\nend'
    project.lay({**RAILS, "config/robots.production.txt": CLOSED_ADMIN, CONTROLLER: action})
    assert project.run(CLAIM).code == 0


LARAVEL = {"artisan": "", "routes/web.php": "<?php\nRoute::get('/robots.txt', RulesController::class);"}


def test_laravel_renders_its_view_unless_the_controller_has_a_text(project):
    assert project.lay({**LARAVEL, "resources/views/robots.blade.php": CLOSED_ADMIN}).run(CLAIM).code == 0
    project.write("app/Http/Controllers/RulesController.php", "return 'User-agent: *';")
    assert project.run(CLAIM).code == 1


def test_a_location_with_no_file_keeps_the_request_from_the_application(project):
    project.lay({**LARAVEL, "nginx.conf": server("location = /robots.txt { access_log off; }\n" + PHP)})
    assert ("nginx.conf", 3, "file-not-served") in project.findings()
    project.write("nginx.conf", server("location = /robots.txt { try_files $uri /index.php; }\n" + PHP))
    assert "nginx.conf" not in [path for path, *_ in project.findings()]


def test_a_python_api_is_no_rival_of_the_site_around_it(project):
    view = (
        'from flask import Flask\napp = Flask(__name__)\n@app.get("/robots.txt")\ndef rules():\n    return ""'
    )
    project.lay({**NEXT, **FILE, "api/requirements.txt": "flask", "api/app.py": view})
    assert project.run(CLAIM).code == 0
