// The README and docs/ as static pages. Eleventy renders them, and Pagefind indexes them for search.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
// @ts-expect-error: it has no declarations.
import { Eleventy, IdAttributePlugin } from '@11ty/eleventy';
// @ts-expect-error: it has no declarations.
import syntaxHighlight from '@11ty/eleventy-plugin-syntaxhighlight';
import { slug } from 'github-slugger';
import * as pagefind from 'pagefind';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const ROOT = join(HERE, '../..');
const DOCS = join(ROOT, 'docs');

/** Of Pagefind's files, the other interfaces are not used. */
const UNUSED = /pagefind-(ui|modular-ui|highlight)\./;

/**
 * Every page lies in one folder, with the README as its index, so links are relative and work from any sub-path.
 * A link that reads as a file's name gets the page's title.
 * @param {string} text @param {{ name: string, title?: string }[]} pages
 */
const relink = (text, pages) =>
  text
    .replace(
      /\[(?:docs\/)?([\w-]+)\.md\]\(/g,
      (_, file) => `[${pages.find(({ name }) => name === file)?.title ?? file}](`,
    )
    .replaceAll('](docs/', '](')
    .replaceAll('](../include/', '](')
    .replaceAll('](../README.md', '](index.md')
    .replace(/(\]\([\w-]+)\.md\b/g, '$1.html');

/** The pages, in the order and with the titles of the README's table. @param {string[]} names of the files in docs/ */
function readPages(names) {
  const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
  const links = readme.slice(readme.indexOf('## The manual')).matchAll(/\[([^\]]+)\]\(docs\/([\w-]+\.md)\)/g);
  const titles = new Map([...links].map(([, title, name]) => [name, title]));
  const pages = [...new Set([...titles.keys(), ...names])].map((name) => {
    const text = readFileSync(join(DOCS, name), 'utf8');
    return { name: basename(name, '.md'), title: titles.get(name) ?? text.match(/^# (.*)/)?.[1], text };
  });
  return [{ name: 'index', title: 'Overview', text: readme }, ...pages];
}

/** @param {ReturnType<typeof readPages>} pages @returns {Promise<[path: string, html: string][]>} */
async function render(pages) {
  const eleventy = new Eleventy(HERE, undefined, {
    configPath: false,
    quietMode: true,
    config(/** @type {Record<string, Function> & { ignores: Set<string> }} */ config) {
      config.setTemplateFormats('md');
      config.setIncludesDirectory('.');
      config.addPlugin(syntaxHighlight);
      // Headings get the anchors that GitHub gives them, so that one link works in both places.
      config.addPlugin(IdAttributePlugin, { slugify: slug, checkDuplicates: false });
      config.addGlobalData('pages', pages);
      for (const { name, title, text } of pages) {
        const sections = [...text.matchAll(/^## (.*)/gm)].map(([, heading]) => ({
          heading: heading.replaceAll('`', ''),
          id: slug(heading),
        }));
        const data = { name, title, sections, permalink: `${name}.html`, templateEngineOverride: 'md' };
        config.addTemplate(`${name}.md`, relink(text, pages), { ...data, layout: 'layout.njk' });
      }
      config.addTemplateFormats('njk');
      config.ignores.add('**/layout.njk');
    },
  });
  eleventy.disableLogger();
  /** @type {{ outputPath: string, content: string }[]} */
  const rendered = await eleventy.toJSON();
  return rendered.map(({ outputPath, content }) => [basename(outputPath), content]);
}

/** A name that heads a table's row is defined there, so that page should be found first. @param {string} html */
const weigh = (html) => html.replace(/(<tr>\s*<td)(><code>)/g, '$1 data-pagefind-weight="7"$2');

/** @param {[path: string, html: string][]} pages @returns {Promise<[path: string, bytes: Uint8Array][]>} */
async function indexForSearch(pages) {
  try {
    const { index, errors } = await pagefind.createIndex();
    if (!index) throw new Error(`Pagefind did not start: ${errors}`);
    for (const [sourcePath, content] of pages) await index.addHTMLFile({ sourcePath, content: weigh(content) });
    const { files } = await index.getFiles();
    return files.filter(({ path }) => !UNUSED.test(path)).map(({ path, content }) => [`pagefind/${path}`, content]);
  } finally {
    await pagefind.close();
  }
}

/** The files under a folder, by their paths from it. @param {string} folder */
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.includes('.'))
    .map((name) => name.replaceAll('\\', '/'));

/** The manual's files, by their paths within it. */
export async function buildManual() {
  const isPage = (/** @type {string} */ name) => name.endsWith('.md');
  const pages = await render(readPages(filesIn(DOCS).filter(isPage)));
  /** @type {Map<string, string | Uint8Array>} */
  const files = new Map(pages);
  for (const [path, bytes] of await indexForSearch(pages)) files.set(path, bytes);
  // The pages link to pictures, examples and the C headers.
  for (const folder of [DOCS, join(ROOT, 'include')]) {
    for (const name of filesIn(folder)) if (!isPage(name)) files.set(name, readFileSync(join(folder, name)));
  }
  for (const name of ['site.css', 'manual.css']) files.set(name, readFileSync(join(HERE, '../styles', name)));
  return files;
}
