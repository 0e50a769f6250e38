// For plugins.py: runs the real package in each of the folders 0, 1, ..., and notes what /robots.txt then is.
import fs from 'node:fs';
import {createRequire} from 'node:module';
import {pathToFileURL} from 'node:url';

const require = createRequire(import.meta.url), root = process.cwd();
const load = async name => (await import(pathToFileURL(name))).default;
const read = name => fs.existsSync(name) ? fs.readFileSync(name, 'utf8') : null;
process.env.NODE_ENV = 'production';

async function vite() {
  fs.cpSync('public', 'dist', {recursive: true});
  await (await load('vite.config.mjs')).plugins[0].closeBundle();
  return read('dist/robots.txt');
}

async function astro() {
  fs.cpSync('public', 'dist', {recursive: true});
  const config = await load('astro.config.mjs'), {hooks} = config.integrations[0];
  await hooks['astro:config:done']({config: {base: '/', root: pathToFileURL('./'), ...config}});
  await hooks['astro:build:done']({dir: pathToFileURL('dist/')});
  return read('dist/robots.txt');
}

async function gatsby() {
  fs.cpSync('static', 'public', {recursive: true});
  const config = await load('gatsby-config.js'), graphql = async () => ({data: {site: config}});
  await require('gatsby-plugin-robots-txt/gatsby-node').onPostBuild({graphql}, config.plugins[0].options);
  return read('public/robots.txt');
}

// The module reads only the options and the version of @nuxtjs/i18n, so an empty module stands for that.
const I18N = `import {defineNuxtModule} from '@nuxt/kit';
export default defineNuxtModule({meta: {name: '@nuxtjs/i18n', configKey: 'i18n', version: '9.0.0'}, setup() {}})`;

// What the handler imports from Nitro's virtual modules.
const server = {
  defineEventHandler: handler => handler,
  setHeader() {},
  getQuery: () => ({}),
  useNitroApp: () => ({hooks: {callHook() {}}, _robots: {}}),
  useRuntimeConfig: () => server.runtimeConfig,
  getSiteIndexable: () => String(server.site.indexable ?? server.site.env === 'production') === 'true',
  withSiteUrl: (event, path) => new URL(path, server.site.url).href,
};
globalThis.server = server;

async function nuxt() {
  fs.mkdirSync('node_modules/@nuxtjs/i18n', {recursive: true});
  fs.writeFileSync('node_modules/@nuxtjs/i18n/index.mjs', I18N);
  fs.writeFileSync('node_modules/@nuxtjs/i18n/package.json', '{"name": "@nuxtjs/i18n", "version": "9.0.0", "main": "index.mjs"}');
  const {loadNuxt} = await import('nuxt');
  // The module adds to the lists among its defaults, which would carry over to the next site.
  const defaults = {robots: {groups: [], sitemap: []}, telemetry: false, devtools: false};
  const app = await loadNuxt({cwd: process.cwd(), ready: true, defaults});
  await app.close();
  const route = app.options.serverHandlers.find(handler => handler.route === '/robots.txt');
  if (!route || fs.existsSync('public/robots.txt')) return read('public/robots.txt');
  server.runtimeConfig = JSON.parse(JSON.stringify(app.options.runtimeConfig));
  server.site = app._siteConfig?.get();
  const rules = app.options.build.templates.find(template => template.filename === 'robots.mjs');
  const virtual = {name: 'virtual', setup(build) {
    build.onResolve({filter: /^(#|h3$|nitropack)/}, ({path}) => ({path, namespace: 'virtual'}));
    build.onLoad({filter: /^/, namespace: 'virtual'}, ({path}) => (
      {contents: path === '#robots' ? rules.getContents() : 'module.exports = globalThis.server'}));
  }};
  await require('esbuild').build({
    entryPoints: [route.handler], outfile: 'handler.mjs', bundle: true, format: 'esm', platform: 'node',
    absWorkingDir: process.cwd(), resolveExtensions: ['.js', '.mjs'], plugins: [virtual],
  });
  return (await load('handler.mjs'))({context: {}});
}

const results = [];
for (let number = 0; number < Number(process.argv[3]); number++) {
  process.chdir(`${root}/${number}`);
  results.push(await {vite, astro, gatsby, nuxt}[process.argv[2]]().then(text => ({text}), error => ({error: String(error)})));
}
fs.writeFileSync(`${root}/results.json`, JSON.stringify(results));
process.exit();
