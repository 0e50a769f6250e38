// What frameworks and packages do for a crawler: a GET of /robots.txt with no cookie, session or language.
// The evaluator reads this file as it does a user's. reader.py supplies the names that are not declared here.
// `provided(keys, function)` makes an object whose other keys are unknown; with the function it can be called.
// `callable(f)` is f. If f is unknown, a call gives f itself, so that a message quotes the user's code and not this.

const BODY = provided({}); // of whatever answers behind the middleware

function goOn() {
  return Object.assign(new Response(BODY), { ok: true, clone: goOn });
}

function redirect(url, options) {
  const status = typeof options === "number" ? options : (options?.status ?? 307);
  return new Response(null, { status, headers: { location: url } });
}

// These two tell the framework what to do by a header.
function marked(body, init, header, value) {
  const response = new Response(body, isRequest(init ?? "") ? undefined : init);
  response.headers.set(header, value);
  return response;
}

function next(init) {
  return Object.assign(marked(BODY, init, "x-middleware-next", "1"), { ok: true, clone: () => next(init) });
}

function rewrite(url, init) {
  return marked(null, init, "x-middleware-rewrite", url);
}

function refuse(status, refusal) {
  return Object.assign(new Response(null, { status }), { refusal });
}

function json(value, options) {
  return (options?.status ?? 200) > 299 ? refuse(options.status) : refuse(200, "answers /robots.txt with JSON");
}

function signIn() {
  return refuse(307, "redirects /robots.txt to the sign-in page");
}

function nothing() {}

async function nobody() {
  return null;
}

function request() {
  const nextUrl = requestUrl();
  const more = { cookies: cookieJar(), cf: provided({ country: "US" }), clone: request };
  return provided({ method: "GET", url: nextUrl.href, nextUrl, headers: requestHeaders(), ...more });
}

function isRequest(value) {
  return typeof value === "object" && value.nextUrl;
}

// It is taken to be asked about the request.
function urlPattern(parts) {
  const test = () => matchesPath(parts.pathname.replace(/([/.])\*/g, "$1(.*)"), requestUrl().pathname);
  return parts.pathname && !parts.hostname ? provided({ test, exec: () => (test() ? provided({}) : null) }) : provided({});
}

// A robots.txt has no elements to change.
function htmlRewriter() {
  return provided({ on: htmlRewriter, transform: (response) => response });
}

export function globals() {
  const Response = provided({ redirect, json }, NativeResponse);
  const classes = { URLPattern: provided({}, urlPattern), HTMLRewriter: provided({}, htmlRewriter) };
  return { ...h3(), ...classes, URL: NativeUrl, Headers: NativeHeaders, Response };
}

// Frameworks: each calls a middleware, and gives the response.

export async function callNext(middleware) {
  return (await callable(middleware)(request(), provided({ waitUntil: nothing }))) ?? goOn();
}

export async function callSvelteKit(handle, id) {
  const event = provided({ request: request(), url: requestUrl(), cookies: cookieJar(), locals: {}, params: {} });
  Object.assign(event, { route: provided({ id }), setHeaders: nothing, isDataRequest: false, isSubRequest: false });
  return await callable(handle)({ event, resolve: async () => goOn() });
}

export async function callAstro(onRequest) {
  const context = provided({ request: request(), url: requestUrl(), cookies: cookieJar(), locals: {}, params: {} });
  Object.assign(context, { redirect: (url, status) => redirect(url, status ?? 302), rewrite, isPrerendered: false });
  return (await callable(onRequest)(context, async (url) => (url ? rewrite(url) : goOn()))) ?? goOn();
}

// What a host has behind its edge code. For any other path, that is not known.
async function asset(wanted) {
  const address = wanted === undefined || typeof wanted === "string" || isUrl(wanted) ? wanted : wanted.url;
  if (address !== undefined && new URL(address, requestUrl()).pathname !== "/robots.txt") return anotherAsset();
  const response = goOn();
  response.headers.set("content-type", "text/plain");
  if (isUrl(wanted)) response.headers.set("x-middleware-rewrite", wanted); // unknown code may have changed it
  return response;
}

function bindings() {
  return provided({ ASSETS: provided({ fetch: asset }) });
}

function lifetime() {
  return { waitUntil: nothing, passThroughOnException: nothing };
}

export async function callPagesFunction(onRequest) {
  const handlers = Array.isArray(onRequest) ? onRequest : [onRequest];
  const shared = { request: request(), env: bindings(), data: {}, ...lifetime() };
  const from = (index) =>
    callable(handlers[index])(
      provided({ ...shared, next: (wanted) => (index + 1 < handlers.length && !wanted ? from(index + 1) : last(index, wanted)) }),
    );
  const last = (index, wanted) => (index + 1 < handlers.length ? anotherAsset() : asset(wanted));
  return await from(0);
}

export async function callWorker(worker) {
  return await worker.fetch(request(), bindings(), provided(lifetime()));
}

export async function callNetlify(handler) {
  const geo = provided({ country: provided({ code: "US" }) });
  const onward = (first) => asset(first?.url ? first : undefined);
  const context = provided({ next: onward, rewrite, geo, cookies: cookieJar(), ...lifetime() });
  const result = await callable(handler)(request(), context);
  return isUrl(result) ? rewrite(result) : (result ?? goOn());
}

const h3Event = provided({ sent: null });

function send(response) {
  Object.assign(h3Event, { sent: response });
}

export async function callNitro(handler) {
  const path = requestUrl().pathname;
  const res = provided({
    statusCode: 200,
    writeHead: (status, headers) => Object.assign(res, { statusCode: status, headers }),
    end: (text) => send(new Response(text, { status: res.statusCode, headers: res.headers })),
  });
  const node = provided({ req: provided({ url: path, method: "GET" }), res });
  const result = await callable(handler)(provided({ path, method: "GET", headers: requestHeaders(), node, context: {} }));
  return h3Event.sent ?? (typeof result === "string" ? new Response(result) : (result ?? goOn()));
}

// Packages: each is exported under the names by which it is imported.

function h3() {
  const getHeader = (event, name) => event.headers.get(name) ?? undefined;
  return {
    getHeader,
    getRequestHeader: getHeader,
    getRequestURL: () => requestUrl(),
    getCookie: nothing,
    createError: (error) => refuse(error.statusCode ?? error.status ?? 500),
    sendRedirect: (event, url, status) => send(redirect(url, status ?? 302)),
    sendError: (event, error) => send(error),
  };
}
export { h3 };

function nextServer() {
  return { NextResponse: provided({ next, redirect, rewrite, json }, NativeResponse), URLPattern };
}
export { nextServer as "next/server" };

function vercel() {
  return { next, rewrite, geolocation: () => provided({ country: "US" }) };
}
export { vercel as "@vercel/functions", vercel as "@vercel/functions/middleware", vercel as "@vercel/edge" };

function nextHeaders() {
  return { headers: () => requestHeaders(), cookies: () => cookieJar() };
}
export { nextHeaders as "next/headers" };

function svelteKit() {
  return {
    json,
    text: NativeResponse,
    redirect(status, url) {
      throw redirect(url, status);
    },
    error(status) {
      throw refuse(status);
    },
  };
}
export { svelteKit as "@sveltejs/kit" };

function svelteKitHooks() {
  const from = (handles, index, event, resolve) =>
    index < handles.length
      ? callable(handles[index])({ event, resolve: (changed) => from(handles, index + 1, changed, resolve) })
      : resolve(event);
  return { sequence: (...handles) => ({ event, resolve }) => from(handles, 0, event, resolve) };
}
export { svelteKitHooks as "@sveltejs/kit/hooks" };

function svelteKitEnvironment() {
  return { building: false, browser: false, dev: false };
}
export { svelteKitEnvironment as "$app/environment", svelteKitEnvironment as "$app/env" };

function astro() {
  const from = (handlers, index, context, next) =>
    index < handlers.length
      ? callable(handlers[index])(context, (url) => (url ? next(url) : from(handlers, index + 1, context, next)))
      : next();
  return {
    defineMiddleware: (handler) => handler,
    sequence: (...handlers) => (context, next) => from(handlers, 0, context, next),
  };
}
export { astro as "astro:middleware", astro as "astro/middleware" };

function clerk() {
  // Since version 5 these throw, so the handler need not return their result.
  function protect() {
    throw signIn();
  }
  const session = () =>
    provided({
      userId: null,
      sessionId: null,
      sessionClaims: null,
      orgId: null,
      isAuthenticated: false,
      has: () => false,
      protect,
      redirectToSignIn: protect,
      redirectToSignUp: protect,
    });
  function createRouteMatcher(routes) {
    if (typeof routes === "function") return routes;
    const covers = (route, path) => (typeof route === "string" ? matchesPath(route, path) : route.test(path));
    return (request) => [routes ?? []].flat().some((route) => covers(route, request.nextUrl.pathname));
  }
  function clerkMiddleware(handler) {
    if (isRequest(handler)) return goOn();
    if (typeof handler !== "function") return goOn;
    return async (request, event) => (await callable(handler)(provided({ protect }, session), request, event)) ?? goOn();
  }
  // Before version 5. By default it ignores every path with an extension.
  const authMiddleware = (options) => async (request, event) => {
    if (!options?.ignoredRoutes || createRouteMatcher(options.ignoredRoutes)(request)) return goOn();
    const before = await options.beforeAuth?.(request, event);
    if (before === false) return goOn();
    if (before?.headers.get("location")) return before;
    const isPublicRoute = createRouteMatcher(options.publicRoutes)(request);
    if (!options.afterAuth) return isPublicRoute ? before : signIn();
    const after = await options.afterAuth(Object.assign(session(), { isPublicRoute }), request, event);
    return after && after.body !== BODY ? after : before;
  };
  return { clerkMiddleware, authMiddleware, createRouteMatcher, redirectToSignIn: signIn, getAuth: session };
}
export { clerk as "@clerk/nextjs", clerk as "@clerk/nextjs/server" };

// Version 4.
function nextAuthMiddleware() {
  async function guard(req, event, options, handler) {
    if (!(await options?.callbacks?.authorized?.({ req, token: null }))) return signIn();
    req.nextauth = { token: null };
    return await handler?.(req, event);
  }
  function withAuth(first, second) {
    if (isRequest(first)) return guard(first, second, second?.waitUntil ? undefined : second);
    if (typeof first === "function") return (req, event) => guard(req, event, second, first);
    return (req, event) => guard(req, event, first);
  }
  return { withAuth, default: withAuth };
}
export { nextAuthMiddleware as "next-auth/middleware" };

// Version 5. With a handler of the user's, only a Response from `authorized` stops the request.
function nextAuth() {
  async function guard(settings, request, event, handler) {
    const config = typeof settings === "function" ? await settings(request) : settings;
    const authorized = config.callbacks?.authorized;
    const verdict = authorized ? await authorized({ request, auth: null }) : true;
    if (verdict instanceof Response) return verdict;
    if (!handler) return verdict ? goOn() : signIn();
    request.auth = null;
    return (await handler(request, event)) ?? goOn();
  }
  const authWith = (settings) => (first, event) => {
    if (typeof first === "function") return (request, event) => guard(settings, request, event, first);
    return isRequest(first) ? guard(settings, first, event) : nobody();
  };
  return { default: (settings) => provided({ auth: authWith(settings) }), getToken: nobody };
}
export { nextAuth as "next-auth", nextAuth as "next-auth/jwt" };

function svelteKitAuth() {
  function handle({ event, resolve }) {
    Object.assign(event.locals, { auth: nobody, getSession: nobody });
    return resolve(event);
  }
  return { SvelteKitAuth: () => provided({ handle }, handle) };
}
export { svelteKitAuth as "@auth/sveltekit" };

function supabase() {
  const auth = provided({
    getUser: async () => ({ data: { user: null }, error: provided({}) }),
    getSession: async () => ({ data: { session: null }, error: null }),
    getClaims: async () => ({ data: null, error: null }),
  });
  const client = () => provided({ auth });
  return { createServerClient: client, createMiddlewareClient: client, createSupabaseServerClient: client };
}
export {
  supabase as "@supabase/ssr",
  supabase as "@supabase/auth-helpers-nextjs",
  supabase as "@supabase/auth-helpers-sveltekit",
};

function betterAuth() {
  return {
    getSessionCookie: () => null,
    getCookieCache: nobody,
    betterAuth: () => provided({ api: provided({ getSession: nobody }) }),
    svelteKitHandler: ({ event, resolve }) => resolve(event),
  };
}
export { betterAuth as "better-auth", betterAuth as "better-auth/cookies", betterAuth as "better-auth/svelte-kit" };

// A crawler has no token that could be valid.
function tokens() {
  function verify() {
    throw new Error();
  }
  return { jwtVerify: verify, jwtDecrypt: verify };
}
export { tokens as "jose" };

// Each puts the locale before every path that it is given, even that of a file.
function localized(request, config, isShown) {
  const path = `/${config.defaultLocale}${request.nextUrl.pathname}`;
  return isShown ? redirect(path) : rewrite(path);
}

function nextIntl() {
  const mode = (prefix) => (typeof prefix === "object" ? prefix.mode : prefix) ?? "always";
  return { default: (config) => (request) => localized(request, config, mode(config.localePrefix) === "always") };
}
export { nextIntl as "next-intl/middleware" };

function nextInternational() {
  const isShown = (config) => (config.urlMappingStrategy ?? "redirect") === "redirect";
  return { createI18nMiddleware: (config) => (request) => localized(request, config, isShown(config)) };
}
export { nextInternational as "next-international/middleware" };

// It redirects only a browser's request for a page.
function paraglide() {
  return { paraglideMiddleware: (request, resolve) => resolve(provided({ request })) };
}
export { paraglide as "$lib/paraglide/server", paraglide as "$lib/paraglide/server.js" };

// Only a path that starts as the pattern does can match it.
function fumadocs() {
  const rewritePath = (source) => ({
    rewrite: (path) => path.startsWith(source.split(/[{:*]/)[0]) && provided({}).rewrite(path),
  });
  return { rewritePath };
}
export { fumadocs as "fumadocs-core/negotiation" };

function sentry() {
  const passing = () => ({ event, resolve }) => resolve(event);
  return { sentryHandle: passing, initCloudflareSentryHandle: passing };
}
export { sentry as "@sentry/sveltekit" };

// It sends a static file if there is one, and else calls the application.
function remixOnPages() {
  return { createPagesFunctionHandler: () => goOn };
}
export { remixOnPages as "@remix-run/cloudflare-pages" };

// These let a GET through.
function protections() {
  return { createCsrfProtect: () => nothing, createCsrfMiddleware: () => goOn, createMiddleware: () => goOn };
}
export { protections as "@edge-csrf/nextjs", protections as "@nosecone/next" };
