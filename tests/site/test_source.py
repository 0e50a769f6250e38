"""The site as each framework's source shows it."""

import json

import pytest

SITE = "https://shop.test-site.org"
PAGE = "export default () => <h1>Page</h1>;\n"
NOINDEX = "export const metadata = {\n  robots: { index: false },\n};\n"
OPEN = "export const metadata = { robots: { index: true } };\n"
BASE = f'export const metadata = {{ metadataBase: new URL("{SITE}") }};\n'
TWIN, DEAD, GONE = "rule-misses-twin", "sitemap-not-found", "listed-page-gone"


def package(*names, version="^15.0.0", **scripts):
    return json.dumps({"dependencies": dict.fromkeys(names, version), "scripts": scripts})


def robots(rule="/secret", sitemap=""):
    return f"User-agent: *\nDisallow: {rule}\n" + (f"Sitemap: {SITE}{sitemap}\n" if sitemap else "")


def config(text, name="next.config.mjs"):
    return {name: f"export default {text};\n"}


def warnings(repo, files):
    findings = repo.stage(files).run("--format=json").json["findings"]
    return [finding["rule"] for finding in findings if finding["severity"] != "notice"]


NEXT = {
    "package.json": package("next"),
    "public/robots.txt": robots(),
    "app/layout.tsx": BASE,
    "app/page.tsx": PAGE,
}


def layout(robots_value):
    return {"app/layout.tsx": f"export const metadata = {{ robots: {robots_value} }};\n"}


def header(more="", source="/:path*"):
    entry = f'{{ source: "{source}", {more} headers: [{{ key: "X-Robots-Tag", value: "noindex" }}] }}'
    return config(f"{{ headers: async () => [{entry}] }}")


GENERATED = """import Header from "./missing";
import { headers } from "next/headers";
export async function generateMetadata({ params }) {
  const title = [CONDITIONS].join();
  return { title, robots: "noindex, nofollow" };
}
export default () => <Header />;
""".replace("CONDITIONS", ", ".join(f"params.p{number} ? 1 : 2" for number in range(30)))
TWO_ROOTS = {
    "app/layout.tsx": None,
    "app/page.tsx": None,
    "app/(a)/page.tsx": PAGE,
    "app/(b)/b/page.tsx": PAGE,
}


@pytest.mark.parametrize(
    ("files", "is_closed"),
    [
        (layout("{ index: false }"), True),
        (layout('"NONE"'), True),
        (layout("{ index: true, googleBot: { index: false } }"), True),
        (layout('{ googleBot: "noindex" }'), True),
        (layout('{ index: process.env.VERCEL_ENV !== "production" }'), True),
        ({"app/layout.tsx": GENERATED}, True),
        ({"app/layout.tsx": 'export { metadata } from "./seo";', "app/seo.ts": NOINDEX}, True),
        ({"app/page.tsx": None, "app/[locale]/page.tsx": PAGE, "app/[locale]/layout.tsx": NOINDEX}, True),
        ({**TWO_ROOTS, "app/(a)/layout.tsx": NOINDEX, "app/(b)/layout.tsx": NOINDEX}, True),
        ({"app/layout.tsx": NOINDEX, "app/page.tsx": "export const metadata = makeTitle();"}, True),
        (header(), True),
        (layout("{ follow: false }"), False),
        (layout('"max-image-preview: none"'), False),
        (layout("{ index: !!process.env.LAUNCHED }"), False),
        (layout("settings.robots"), False),
        ({"app/layout.tsx": NOINDEX, "app/page.tsx": OPEN}, False),
        ({"app/layout.tsx": NOINDEX + "if (process.env.A) metadata.robots = null;"}, False),
        ({"app/layout.tsx": NOINDEX + "export const ("}, False),
        ({"app/(staff)/layout.tsx": NOINDEX, "app/(staff)/rota/page.tsx": PAGE}, False),
        ({**TWO_ROOTS, "app/(a)/layout.tsx": BASE, "app/(b)/layout.tsx": NOINDEX}, False),
        (header('has: [{ type: "host", value: "beta.a.org" }],'), False),
        (header(source="/drafts/:path*"), False),
    ],
)
def test_a_noindex_on_every_page_stops_the_commit(repo, files, is_closed):
    repo.lay(NEXT).commit()
    assert any("noindex on every page" in message for message in repo.stage(files).stops()) == is_closed


def test_it_is_stopped_on_its_line(repo):
    repo.lay(NEXT).commit()
    repo.stage({"app/layout.tsx": "\ufeff// Layout\r\n" + NOINDEX})
    assert repo.findings("--pre-commit") == [("app/layout.tsx", 3, "risky-change")]
    assert repo.findings() == [("app/layout.tsx", 3, "site-noindex")]


@pytest.mark.parametrize(("stage", "expected"), [("live", []), ("beta", ["site-noindex"])])
def test_the_deploy_decides_a_variable(repo, stage, expected):
    files = {**layout('{ index: process.env.PHASE === "live" }'), ".env.production": f"PHASE={stage}\n"}
    assert warnings(repo, NEXT | files | config('{ output: "export" }')) == expected


def test_a_shared_package_is_followed(repo):
    app = NEXT | {
        "app/layout.tsx": 'import { seo } from "../../../shared/seo";\nexport const metadata = seo;'
    }
    repo.lay({f"apps/web/{name}": text for name, text in app.items()})
    repo.lay({"shared/seo.ts": "export const seo = {};"}).commit()
    (message,) = repo.stage({"shared/seo.ts": 'export const seo = { robots: "noindex" };'}).stops()
    assert "noindex on every page" in message


def test_a_staff_tool_gets_a_notice(repo):
    files = {"app/layout.tsx": NOINDEX, "public/robots.txt": "User-agent: *\nAllow: /\n"}
    assert warnings(repo, NEXT | files) == []
    assert repo.findings() == [("app/layout.tsx", 2, "site-noindex")]


def test_so_does_an_application_that_is_named_as_one(repo):
    files = {f"apps/admin/{name}": text for name, text in (NEXT | {"app/layout.tsx": NOINDEX}).items()}
    assert warnings(repo, files) == []


ADMIN = {"public/robots.txt": robots("/admin/"), "app/(staff)/admin/page.tsx": PAGE}
INTL = {
    "package.json": package("next", "next-intl"),
    "public/robots.txt": robots("/cart"),
    "app/[locale]/cart/page.tsx": PAGE,
}
NAMED = {"public/robots.txt": robots(sitemap="/sitemap.xml")}
CARD = {"public/robots.txt": robots("/api/"), "app/api/og/route.tsx": ""}
WITH_A_QUERY = """export async function generateMetadata({ params }) {
  const image = new URL(`${process.env.APP_URL}/api/og`);
  image.searchParams.set("id", params.id);
  return { openGraph: { images: [{ url: image.toString() }] } };
}"""
TO_SIGN_IN = 'export default async () => { if (!(await user())) redirect("/login"); };'
BY_HOST = """import { headers } from "next/headers";
export default function robots() {
  const rules = { userAgent: "*", disallow: "/secret" };
  if (headers().get("host").endsWith(".de")) return { rules, sitemap: "https://laden.de/sitemap.xml" };
  return { rules, sitemap: "https://boutique.fr/sitemap.xml" };
}"""
NOT_FILES = 'export const config = { matcher: "/((?!robots).*)" };'
BY_LAYOUT = {
    "public/robots.txt": robots("/cart"),
    "app/[lang]/cart/page.tsx": PAGE,
    "app/[lang]/layout.tsx": 'export const generateStaticParams = () => ["en", "it"].map((lang) => ({ lang }));',
}


def intl(more):
    options = f'{{ locales: ["en", "de"], defaultLocale: "en", {more} }}'
    return INTL | {
        "middleware.ts": f'import create from "next-intl/middleware";\nexport default create({options});\n'
        'export const config = { matcher: ["/", "/(de|en)/:path*"] };'
    }


def listing(*paths):
    entries = ", ".join(f"{{ url: `${{process.env.SITE_URL}}{path}` }}" for path in paths)
    return {"app/sitemap.ts": f"export default async () => [{entries}, ...(await fetch('/posts'))];"}


def computed(address):
    program = f'export default () => ({{ rules: {{ allow: "/" }}, sitemap: `{address}` }});'
    return {"public/robots.txt": None, "app/robots.ts": program}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (ADMIN, [TWIN]),
        (ADMIN | {"app/(staff)/layout.tsx": TO_SIGN_IN}, []),
        (ADMIN | {"middleware.ts": TO_SIGN_IN + NOT_FILES}, []),
        (
            ADMIN | {"middleware.ts": TO_SIGN_IN + NOT_FILES, "app/(staff)/admin/page.tsx": "<LoginForm />"},
            [TWIN],
        ),
        (BY_LAYOUT | {"middleware.ts": TO_SIGN_IN + NOT_FILES}, [TWIN]),
        (ADMIN | config("{ trailingSlash: true }"), []),
        (ADMIN | config('{ redirects: () => [{ source: "/admin", destination: "/admin/a" }] }'), []),
        (ADMIN | {"app/(staff)/layout.tsx": NOINDEX}, []),
        (ADMIN | {"app/(staff)/admin/page.tsx": 'export default () => redirect("/admin/a");'}, []),
        ({"public/robots.txt": robots("/admin/"), "app/_parts/admin/page.tsx": PAGE}, []),
        ({"public/robots.txt": robots("/admin/"), "pages/admin/index.js": PAGE}, [TWIN]),
        ({"public/robots.txt": robots("/s/"), "app/s/page.tsx": PAGE, "app/s/[key]/page.tsx": PAGE}, []),
        (intl('localePrefix: "as-needed"'), [TWIN]),
        (intl(""), [TWIN]),
        (intl('localePrefix: { mode: "never" }'), []),
        (intl("localePrefix: process.env.MODE"), []),
        (intl('pathnames: { "/cart": { de: "/korb" } }'), []),
        (
            {"public/robots.txt": robots("/cart"), "pages/cart.js": PAGE}
            | config('{ i18n: { locales: ["en", "de"], defaultLocale: "en" } }'),
            [TWIN],
        ),
        (NAMED, [DEAD]),
        ({"public/robots.txt": None, "app/robots.ts": BY_HOST}, []),
        (
            computed("https://me.github.io/shop/sitemap.xml")
            | {"app/layout.tsx": BASE.replace(SITE, "https://me.github.io")},
            [],
        ),
        (listing("/a") | {"app/a/page.tsx": '"use client";\n' + NOINDEX}, []),
        (
            ADMIN | {"public/robots.txt": robots("/admin/") + "Disallow: /cart/", "app/cart/page.tsx": PAGE},
            [TWIN],
        ),
        (NAMED | {"deploy/site.conf": r"location ~ ^/sitemap(-\w+)?\.xml$ { proxy_pass http://cms; }"}, []),
        ({"old/robots.txt": robots(sitemap="/gone.xml")}, []),
        (NAMED | {"app/layout.tsx": BASE.replace("shop", "og")}, []),
        (
            ADMIN | {"app/(staff)/layout.tsx": "export default async () => (await session()) || notFound();"},
            [],
        ),
        (NAMED | config('{ redirects: () => [], headers: () => [{ source: "/sitemap.xml" }] }'), [DEAD]),
        (NAMED | {"smoke.sh": "curl -s $HOST/sitemap.xml"}, [DEAD]),
        (NAMED | {"build.sh": "curl -s $CMS/sitemap.xml > public/sitemap.xml"}, []),
        (NAMED | {"app/[...slug]/page.tsx": PAGE}, [DEAD]),
        (NAMED | {"app/sitemap.ts": "export const generateSitemaps = () => [{ id: 0 }];"}, [DEAD]),
        (
            NAMED
            | {"middleware.ts": 'export const config = { matcher: "/((?!robots.txt|sitemap.xml).*)" };'},
            [DEAD],
        ),
        (NAMED | {"app/(seo)/sitemap.ts": "export default () => [];"}, []),
        (NAMED | {"app/sitemap.xml/route.ts": ""}, []),
        (NAMED | {"pages/sitemap.xml.js": ""}, []),
        (
            NAMED
            | config('{ rewrites: () => ({ fallback: [{ source: "/:a.xml", destination: "/api" }] }) }'),
            [],
        ),
        (NAMED | {"tools/map.mjs": 'writeFileSync("public/sitemap.xml", text);'}, []),
        (NAMED | {"deploy/site.conf": "location /sitemap.xml { proxy_pass http://cms; }"}, []),
        (NAMED | {".gitignore": "public/sitemap*.xml"}, []),
        (NAMED | {"package.json": package("next", "some-sitemap-maker")}, []),
        (NAMED | {"app/layout.tsx": ""}, []),
        (
            {"app/layout.tsx": "", "public/robots.txt": robots(sitemap="/a.xml").replace("shop", "www")},
            [DEAD],
        ),
        (NAMED | {".gitignore": "public/sitemap-*.xml"}, [DEAD]),
        ({"public/robots.txt": robots("/login/"), "app/login/[[...step]]/page.tsx": PAGE}, [TWIN]),
        (intl("") | {"public/robots.txt": robots("/cart/")}, [TWIN]),
        (BY_LAYOUT, [TWIN]),
        ({"public/robots.txt": robots("/join/"), "app/join/[[...step]]/page.tsx": PAGE}, [TWIN]),
        (
            INTL
            | {
                "middleware.ts": "export default (request) => createMiddleware(routing)(request);"
                + NOT_FILES,
                "i18n/routing.ts": 'export const routing = { locales: ["en", "de"], defaultLocale: "en" };',
            },
            [TWIN],
        ),
        (BY_LAYOUT | {"middleware.ts": "const hide = (url) => NextResponse.rewrite(url);" + NOT_FILES}, []),
        (computed("${process.env.SITE_URL}/sitemap.xml"), [DEAD]),
        (computed('${process.env.SITE_URL ?? "https://a.org"}/sitemap.xml'), [DEAD]),
        (computed("${process.env.API_URL}/sitemap.xml"), []),
        (computed(SITE + "/${process.env.NAME}.xml"), []),
        (computed("https://old.test-site.org/sitemap.xml"), ["sitemap-other-host"]),
        (computed(SITE + "/sitemap.xml") | {"app/layout.tsx": BASE.replace(SITE, "https://example.com")}, []),
        (listing("/", "/old"), [GONE]),
        (listing("/blog/a") | {"app/blog/[slug]/page.tsx": PAGE}, []),
        (listing("/old") | config("{ redirects: () => oldPages() }"), []),
        (listing("/a") | {"app/a/layout.tsx": NOINDEX, "app/a/page.tsx": PAGE}, [GONE]),
        (listing("/secret") | {"app/secret/page.tsx": PAGE}, ["blocked-listed-page"]),
        (CARD, []),
        (CARD | {"app/[id]/page.tsx": WITH_A_QUERY}, ["blocked-resource"]),
        (
            CARD
            | {
                "seo.ts": 'export const seo = () => ({ twitter: { images: ["/api/og"] } });',
                "app/page.tsx": 'import { seo } from "../seo";\nexport const metadata = seo();',
            },
            ["blocked-resource"],
        ),
        (
            CARD
            | {
                "app/[id]/page.tsx": "export const generateMetadata = ({ params }) =>"
                " ({ openGraph: { images: { url: `/api/og?id=${params.id}` } } });"
            },
            ["blocked-resource"],
        ),
    ],
)
def test_next(repo, files, expected):
    assert warnings(repo.lay(NEXT), files) == expected


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        (
            {"public/robots.txt": robots(sitemap="/a.xml"), "app/sitemap.xml/route.ts": ""},
            f"{SITE}/sitemap.xml",
        ),
        (
            intl('localePrefix: "as-needed"') | {"app/[locale]/cart-help/page.tsx": PAGE},
            '"Disallow: /de/cart"',
        ),
    ],
)
def test_the_help_is_one_edit(repo, files, advice):
    assert advice in repo.stage(NEXT | files).run().out


def test_many_locales_take_two_lines(repo):
    layout = BY_LAYOUT["app/[lang]/layout.tsx"].replace('"it"', '"it", "de", "fr", "es"')
    repo.stage(NEXT | BY_LAYOUT | {"app/[lang]/layout.tsx": layout, "public/robots.txt": robots("/cart/")})
    assert 'add "Disallow: /*/cart/" and "Disallow: /*/cart$"' in repo.run().out


def gatsby(version, options="{}"):
    plugin = f'{{ resolve: "gatsby-plugin-sitemap", options: {options} }}'
    files = config(f'{{ siteMetadata: {{ siteUrl: "{SITE}" }}, plugins: [{plugin}] }}', "gatsby-config.mjs")
    return files | {"package.json": package("gatsby", "gatsby-plugin-sitemap", version=version)}


def astro(more):
    text = f'import sitemap from "@astrojs/sitemap";\nexport default {{ site: "{SITE}", {more} }};'
    return {"package.json": package("astro", "@astrojs/sitemap", version="^5.0.0"), "astro.config.mjs": text}


def nuxt(settings, *modules):
    return {"package.json": package("nuxt", *modules, version="^4.0.0"), **config(settings, "nuxt.config.ts")}


def docusaurus(more):
    files = config(f'{{ url: "{SITE}", {more} }}', "docusaurus.config.js")
    return files | {"package.json": package("@docusaurus/core")}


NEXT_SITEMAP = NEXT | {
    "package.json": package("next", "next-sitemap", build="next build", postbuild="next-sitemap"),
    "next-sitemap.config.js": f'module.exports = {{ siteUrl: "{SITE}", sitemapBaseFileName: "map" }};',
}
VITE = {
    "package.json": package("vite", "vite-plugin-sitemap", version="^0.8.0"),
    "index.html": "",
    "vite.config.js": 'import map from "vite-plugin-sitemap";\n'
    f'export default {{ plugins: [map({{ hostname: "{SITE}", generateRobotsTxt: false }})] }};',
}


@pytest.mark.parametrize(
    ("files", "static", "written"),
    [
        (NEXT_SITEMAP, "public/", "/map.xml"),
        (astro("integrations: [sitemap()]"), "public/", "/sitemap-index.xml"),
        (astro('integrations: [sitemap({ filenameBase: "a" })]'), "public/", "/a-index.xml"),
        (gatsby("^3.0.0"), "static/", "/sitemap.xml"),
        (gatsby("^5.0.0"), "static/", "/sitemap/sitemap-index.xml"),
        (gatsby("^6.0.0"), "static/", "/sitemap-index.xml"),
        (gatsby("^6.0.0", '{ output: "/maps" }'), "static/", "/maps/sitemap-index.xml"),
        (docusaurus('presets: [["classic", { sitemap: { filename: "a.xml" } }]]'), "static/", "/a.xml"),
        (docusaurus('presets: ["classic"]'), "static/", "/sitemap.xml"),
        (nuxt(f'{{ site: {{ url: "{SITE}" }} }}', "@nuxtjs/sitemap"), "public/", "/sitemap.xml"),
        (VITE, "public/", "/sitemap.xml"),
        ({"hugo.toml": f'baseURL = "{SITE}/"\n[sitemap]\nfilename = "a.xml"'}, "static/", "/a.xml"),
        ({"_config.yml": f"url: {SITE}\nplugins: [jekyll-sitemap]"}, "", "/sitemap.xml"),
    ],
)
def test_the_sitemap_that_a_generator_writes(repo, files, static, written):
    assert warnings(repo, files | {f"{static}robots.txt": robots(sitemap="/other.xml")}) == [DEAD]
    assert SITE + written in repo.run().out
    assert warnings(repo, {f"{static}robots.txt": robots(sitemap=written)}) == []


SVELTE = {"package.json": package("@sveltejs/kit"), "src/routes/(staff)/admin/+page.svelte": ""}
I18N = '{ modules: ["@nuxtjs/i18n"], i18n: { defaultLocale: "en", locales: ["en", { code: "de" }], MORE } }'


@pytest.mark.parametrize(
    ("files", "rule", "is_missed"),
    [
        (astro('trailingSlash: "never"') | {"src/pages/admin/index.astro": ""}, "/admin/", True),
        (astro('trailingSlash: "never"') | {"src/pages/admin.astro": "<Layout noindex>"}, "/admin/", False),
        (astro("") | {"src/pages/admin.astro": ""}, "/admin/", False),
        (astro('i18n: { locales: ["en", "it"] }') | {"src/pages/it/cart.astro": ""}, "/cart", True),
        (astro('output: "server"') | {"src/pages/admin.astro": ""}, "/admin/", True),
        (SVELTE, "/admin/", True),
        (SVELTE | {"src/routes/[[lang]]/cart/+page.svelte": ""}, "/cart/", True),
        (SVELTE | {"src/routes/+layout.js": 'export const trailingSlash = "always";'}, "/admin/", False),
        (SVELTE | {"src/routes/(staff)/admin/+page.ts": "redirect(307, '/a');"}, "/admin/", False),
        (nuxt("{}") | {"app/pages/admin.vue": ""}, "/admin/", True),
        (
            nuxt('{ routeRules: { "/admin/**": { robots: false } } }') | {"pages/admin.vue": ""},
            "/admin/",
            False,
        ),
        (nuxt(I18N.replace("MORE", 'strategy: "prefix"')) | {"pages/cart.vue": ""}, "/cart", True),
        (nuxt(I18N.replace("MORE", 'strategy: "no_prefix"')) | {"pages/cart.vue": ""}, "/cart", False),
    ],
)
def test_routes(repo, files, rule, is_missed):
    static = "static" if "sveltejs" in files["package.json"] else "public"
    assert (TWIN in warnings(repo, files | {f"{static}/robots.txt": robots(rule)})) == is_missed


@pytest.mark.parametrize(
    ("files", "robots_file", "name"),
    [
        (astro("site: undefined, integrations: [sitemap()]"), "public/robots.txt", "/sitemap-index.xml"),
        (docusaurus('presets: [["classic", { sitemap: false }]]'), "static/robots.txt", "/sitemap.xml"),
    ],
)
def test_a_generator_that_writes_nothing(repo, files, robots_file, name):
    settings = {"robots-lint.toml": f'site = "{SITE}"', robots_file: robots(sitemap=name)}
    assert warnings(repo, files | settings) == [DEAD]


@pytest.mark.parametrize(("integration", "expected"), [("@astrojs/react", [DEAD]), ("some-cms", [])])
def test_another_maker_s_integration_may_serve_a_sitemap(repo, integration, expected):
    text = f'import add from "{integration}";\nexport default {{ site: "{SITE}", integrations: [add()] }};'
    assert (
        warnings(repo, NAMED | {"package.json": package("astro", integration), "astro.config.mjs": text})
        == expected
    )


def test_settings_that_do_not_parse_are_named(repo):
    repo.lay(NEXT | {"vercel.json": '{"headers": [],}'}).commit()
    assert "are not checked: vercel.json" in "".join(repo.run()[1:])
    assert "noindex on every page" in repo.stage({"app/layout.tsx": NOINDEX}).stops()[0]


HANDLER = 'export const GET = () => new Response("User-agent: *\\nDisallow: /secret");'
PREFIXED = config('{ pathPrefix: "/blog" }', "gatsby-config.mjs") | {"static/robots.txt": robots()}


def old_next_sitemap(version):
    return {
        "package.json": package("next", "next-sitemap", version=version, build="next build && next-sitemap"),
        "next-sitemap.js": f'module.exports = {{ siteUrl: "{SITE}", generateRobotsTxt: true }};',
        "public/robots.txt": robots(),
    }


@pytest.mark.parametrize(
    ("files", "is_served"),
    [
        (SVELTE | {"src/routes/[[lang]]/robots.txt/+server.ts": HANDLER}, True),
        (SVELTE | {"src/routes/[lang]/robots.txt/+server.ts": HANDLER}, False),
        (PREFIXED | {"package.json": package("gatsby", build="gatsby build")}, True),
        (PREFIXED | {"package.json": package("gatsby", build="gatsby build --prefix-paths")}, False),
        (old_next_sitemap("^4.0.0"), True),
        (old_next_sitemap("^2.5.0"), False),
    ],
)
def test_whether_the_rules_reach_crawlers(repo, files, is_served):
    assert (repo.stage(files).run("--expect=/secret must be blocked for *").code == 0) == is_served


def test_docusaurus_s_switch(repo):
    repo.lay(docusaurus("") | {"static/robots.txt": robots()}).commit()
    repo.stage(docusaurus("\nnoIndex: true"))
    assert repo.findings("--pre-commit") == [("docusaurus.config.js", 2, "risky-change")]


def test_a_sitemap_line_made_from_the_address_is_known(repo):
    text = "`User-agent: *\\nDisallow: /sitemap\\nSitemap: ${new URL('sitemap.xml', site).href}`"
    files = {"src/pages/robots.txt.ts": f"export const GET = ({{ site }}) => new Response({text});"}
    assert sorted(warnings(repo, astro("integrations: [sitemap()]") | files)) == ["sitemap-blocked", DEAD]
