// Serves the built page, and drives it in headless Chromium as a user would.
import assert from 'node:assert/strict';
import { accessSync, constants, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { delimiter, extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { ROOT } from './traces.js';

const { chromium } = createRequire(join(ROOT, 'build-playwright/'))('playwright-core');

const SITE = process.env.FXTLINT_SITE ?? join(ROOT, 'build-web/site');
// The page has to work under any path, and with a server that knows no type for WebAssembly.
const PREFIX = '/some/other/path/';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
// Chromium drops a page's downloads past ten a second.
const DOWNLOAD_GAP_MS = 110;

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const names = ['chromium-headless-shell', 'chromium'];
  const found = process.env.CHROMIUM ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
  assert.ok(found, 'there is no chromium on PATH; set CHROMIUM to its path');
  return found;
}

export async function serve(respond) {
  const server = createServer(respond);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}

async function sendFile(request, response) {
  const name = request.url.startsWith(PREFIX) ? request.url.slice(PREFIX.length) || 'index.html' : '';
  try {
    const content = await readFile(join(SITE, name));
    response.writeHead(200, { 'content-type': TYPES[extname(name)] ?? 'application/octet-stream' }).end(content);
  } catch {
    response.writeHead(404).end();
  }
}

export async function launch(flags = []) {
  const address = (await serve(sendFile)) + PREFIX;
  const browser = await chromium.launch({
    executablePath: findChromium(),
    // No name resolves, so even a faulty page or test reaches nothing outside.
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', ...flags],
  });
  return { browser, address, open: (options) => Visit.open(browser, address, options) };
}

// What the page shows, read from its text. This runs in the page.
function readResult() {
  const text = (node, selector) => node.querySelector(selector)?.textContent;
  const all = (node, selector) => [...node.querySelectorAll(selector)];
  const numberIn = (words) => Number(words.replace(/\D/g, ''));
  const term = (node, name) => text(node, `[data-term="${name}"] dd`);
  const word = (node) => ({
    value: text(node, 'code'),
    bits: all(node, '.bits > *').map((bit) => bit.textContent).join(''),
    marked: all(node, '.bits > *').map((bit) => (bit.tagName === 'MARK' ? '1' : '0')).join(''),
    fields: all(node, 'li').map((field) => ['.label', '.range', '.value'].map((part) => text(field, part))),
  });
  const finding = (node) => ({
    offset: numberIn(text(node, '.offset')),
    record: node.querySelector('button') ? numberIn(text(node, 'button')) : undefined,
    message: text(node, '.message'),
    subject: text(node, '.subject'),
    expected: term(node, 'Expected'),
    found: term(node, 'Found'),
    hint: term(node, 'Hint'),
    word: all(node, '.word').map(word)[0],
  });
  const rule = (node) => ({
    severity: text(node, '.badge'),
    count: text(node, '.count') === 'once' ? 1 : numberIn(text(node, '.count')),
    explanation: [text(node, '.summary'), ...['The rule', 'The harm', 'The fix'].map((name) => term(node, name))],
    findings: all(node, '.finding').map(finding),
  });
  const marks = (severity) =>
    all(document, `#strip .mark.${severity}`).map((mark) => ({
      percent: parseFloat(mark.getAttribute('x1')),
      count: Number(mark.dataset.count),
    }));
  return {
    title: text(document, '#verdict h2'),
    text: text(document, '#verdict-text'),
    name: text(document, '#file-name'),
    rules: Object.fromEntries(all(document, '.rule').map((node) => [text(node, 'h3 code'), rule(node)])),
    strip: document.querySelector('#strip') && {
      errors: marks('error'),
      warnings: marks('warning'),
      damage: all(document, '#strip .damage').map((band) => ['x', 'width'].map((name) => parseFloat(band.getAttribute(name)))),
    },
    canRecover: document.querySelector('#recover') !== null,
  };
}

/** One tab with the page in it. */
export class Visit {
  /** Script errors, and what the browser has complained of, such as a breach of the page's policy. */
  complaints = [];
  requests = [];
  /** In milliseconds. It only ends a test that hangs. */
  patience = 60_000;
  #nextDownload = 0;

  static async open(browser, address, options = {}) {
    const visit = new Visit();
    visit.context = await browser.newContext({ viewport: { width: 1000, height: 800 }, ...options });
    visit.context.setDefaultTimeout(visit.patience);
    visit.context.on('request', (request) => visit.requests.push(`${request.method()} ${request.url()}`));
    visit.page = await visit.context.newPage();
    visit.page.on('pageerror', (error) => visit.complaints.push(error.message));
    visit.page.on('console', (message) => message.type() === 'error' && visit.complaints.push(message.text()));
    visit.devtools = await visit.context.newCDPSession(visit.page);
    await visit.page.goto(address);
    return visit;
  }

  /** Drags the files from outside the browser, and lets go of them over the page. */
  async startDrop(...files) {
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await this.devtools.send('Input.dispatchDragEvent', { type, x: 200, y: 100, data });
    }
  }

  /** Resolves once the page has an element like this. Playwright's own waiting polls too slowly for hundreds of files. */
  until(selector) {
    return this.page.evaluate(
      ([wanted, patience]) =>
        new Promise((resolve, reject) => {
          const look = () => document.querySelector(wanted) && resolve(observer.disconnect());
          const observer = new MutationObserver(look);
          observer.observe(document, { subtree: true, childList: true, attributes: true });
          setTimeout(() => reject(new Error(`no ${wanted} came`)), patience);
          look();
        }),
      [selector, this.patience],
    );
  }

  /** What the page shows once the action has led to a new verdict. */
  async resultOf(action) {
    await this.page.evaluate(() => document.querySelector('#verdict')?.classList.add('stale'));
    await action();
    await this.until('#verdict:not(.stale)');
    return this.page.evaluate(readResult);
  }

  drop(...files) {
    return this.resultOf(() => this.startDrop(...files));
  }

  example(name) {
    return this.resultOf(() => this.page.getByRole('button', { name, exact: true }).click());
  }

  /** Clicks without Playwright's wait for two still frames. */
  press(selector) {
    return this.page.evaluate((wanted) => document.querySelector(wanted).click(), selector);
  }

  /** For the next trace: the present one is not checked again. */
  setPerfetto(isWanted) {
    return this.page.evaluate((checked) => (document.querySelector('#perfetto').checked = checked), isWanted);
  }

  async recover() {
    await this.press('#recover');
    await this.until('#recovery h3');
    return this.page.evaluate(() => ({
      text: document.querySelector('#recovery-text').textContent,
      changes: [...document.querySelectorAll('.changes li')].map((item) => item.textContent),
      hasTrace: document.querySelector('#download') !== null,
    }));
  }

  async download() {
    await sleep(Math.max(0, this.#nextDownload - performance.now()));
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.press('#download')]);
    this.#nextDownload = performance.now() + DOWNLOAD_GAP_MS;
    const path = await download.path();
    return { name: download.suggestedFilename(), path, read: () => readFileSync(path) };
  }

  async clickStrip(fraction, depth = 0.5) {
    await this.page.evaluate(() => document.querySelector('#strip').scrollIntoView({ block: 'nearest' }));
    const box = await this.page.locator('#strip').boundingBox();
    await this.page.mouse.click(box.x + Math.min(box.width - 1, box.width * fraction), box.y + box.height * depth);
    return this.records();
  }

  /** The rows of the table of records, once it has come. */
  async records() {
    await this.until('#records[aria-busy="false"]');
    return this.page.evaluate(() =>
      [...document.querySelectorAll('#records tbody tr')].map((row) => ({
        offset: Number(row.cells[0].textContent),
        seconds: row.cells[1].textContent,
        text: row.cells[2].firstChild.textContent,
        rules: [...row.querySelectorAll('.badge')].map((badge) => badge.textContent),
        isGap: row.className === 'gap',
        isChosen: row.getAttribute('aria-current') === 'true',
      })),
    );
  }

  /** Resolves once all the workers that the page has now have ended. */
  workersEnd() {
    const workers = this.page.workers();
    assert.ok(workers.length > 0);
    const closings = workers.map((worker) => new Promise((resolve) => worker.once('close', resolve)));
    const late = sleep(this.patience, undefined, { ref: false }).then(() => assert.fail('a worker is left'));
    return Promise.race([Promise.all(closings), late]);
  }

  /** The accessible name of what has the focus. */
  focused() {
    return this.page.evaluate(() => {
      const node = document.activeElement;
      return (node.getAttribute('aria-label') ?? (node.labels?.[0] ?? node).textContent).trim();
    });
  }
}
