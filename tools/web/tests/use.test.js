// Using the page: examples, the keyboard, cancelling, hostile text, privacy, and the link to Perfetto.
import assert from 'node:assert/strict';
import { readFileSync, truncateSync } from 'node:fs';
import { test } from 'node:test';

import { launch, serve } from './browser.js';
import { assertChecksAlike, assertRecordsAlike, dump } from './compare.js';
import { endlessTrace, FXTTOOL, run, save, SHOWCASE } from './traces.js';

const PERFETTO = 'https://ui.perfetto.dev';

const { browser, address, open } = await launch();
const visit = await open();
const { page } = visit;

test('each example is what its name says', async () => {
  const rulesOf = async (name) => Object.keys((await visit.example(name)).rules);
  assert.deepEqual(await rulesOf('Clean'), []);
  assert.deepEqual(await rulesOf('Faulty writer'), ['undefined-string']);
  assert.ok((await rulesOf('Damaged')).includes('truncated'));
  assert.deepEqual(await rulesOf('Lost in Perfetto'), ['perfetto-slice-order']);
  await visit.recover();
  assert.match(await page.locator('#recovery').textContent(), /nothing to change.*findings about Perfetto/);
  assert.equal((await visit.resultOf(() => page.getByRole('checkbox').uncheck())).title, 'The trace is clean');
  assert.match(await page.locator('#announcement').textContent(), /^The trace is clean/);
});

test('the keyboard alone chooses, inspects and recovers a trace', async () => {
  const bytes = readFileSync(SHOWCASE).fill(0, 4096, 4608).subarray(0, 9004);
  const path = save('keyboard.fxt', bytes);
  const press = async (key) => {
    await page.keyboard.press(key);
    return visit.focused();
  };
  const place = async () => Number(await page.getByRole('slider').getAttribute('aria-valuenow'));
  await page.reload();
  const choosing = page.waitForEvent('filechooser');
  assert.equal(await press('Tab'), 'Choose a trace');
  await press('Enter');
  const { rules } = await visit.resultOf(async () => (await choosing).setFiles(path));
  assert.equal(await visit.focused(), 'The trace has errors');
  assert.equal(await press('Tab'), 'Recover');
  assert.match(await press('Tab'), /^Place in the trace/);

  const cut = rules.truncated.findings[0].record;
  await press('PageUp');
  assert.equal(await place(), cut);
  assert.deepEqual((await visit.records()).at(-1).rules, ['truncated']);
  await press('Home');
  await press('ArrowRight');
  assert.equal(await place(), 91);
  assertRecordsAlike(await visit.records(), dump(path));
  await press('PageDown');
  assert.ok(Math.abs((await place()) - 4096) < 100);

  await press('Shift+Tab');
  await press('Enter');
  await visit.until('#download');
  assert.equal(await visit.focused(), 'Recovered');
  assert.equal(await press('Tab'), 'Changes');
  assert.match(await press('Tab'), /^Download/);
  const [download] = await Promise.all([page.waitForEvent('download'), press('Enter')]);
  assert.equal(download.suggestedFilename(), 'keyboard.recovered.fxt');

  await page.getByRole('button', { name: `Show the records at byte ${cut}` }).press('Enter');
  assert.match(await visit.focused(), /^Records around byte/);
  assert.equal((await visit.records()).find(({ isChosen }) => isChosen).offset, cut);
});

test('a long check shows progress, and ends at Cancel, at Escape, or with the next trace', async () => {
  const path = endlessTrace();
  const stops = [
    [() => page.getByRole('button', { name: 'Cancel' }).click(), 'Cancelled'],
    [() => page.keyboard.press('Escape'), 'Cancelled'],
    [() => visit.startDrop(SHOWCASE), 'The trace is clean'],
  ];
  for (const [stop, title] of stops) {
    await visit.startDrop(path);
    await visit.until('progress[value]');
    assert.match(await page.locator('.progress').textContent(), /of 16\.0 GiB/);
    const ended = visit.workersEnd();
    assert.equal((await visit.resultOf(stop)).title, title);
    await ended;
  }
});

test('a cancelled check starts anew, by its button or by the Perfetto box', async () => {
  await visit.startDrop(endlessTrace());
  for (const control of ['#verdict button', '#perfetto']) {
    await visit.until('progress');
    assert.equal((await visit.resultOf(() => page.keyboard.press('Escape'))).title, 'Cancelled');
    await visit.press(control);
  }
  await visit.until('progress');
  await visit.resultOf(() => page.keyboard.press('Escape'));
});

test('an example leaves the Perfetto box ticked', async () => {
  await visit.setPerfetto(true);
  await visit.example('Clean');
  assert.ok(await page.getByRole('checkbox').isChecked());
  await visit.setPerfetto(false);
});

test('an example that comes late does not replace the trace that was dropped since', async () => {
  await page.evaluate(() => {
    const { fetch } = window;
    window.fetch = () => {
      window.fetch = fetch;
      return new Promise((resolve) => (window.deliver = () => resolve({ ok: true, arrayBuffer: () => new ArrayBuffer(8) })));
    };
  });
  await visit.press('[data-example]');
  await visit.drop(SHOWCASE);
  await page.evaluate(() => window.deliver());
  assert.deepEqual(await page.locator('#file-name').allTextContents(), ['showcase.fxt']);
});

test('recovery can be cancelled', async () => {
  // The check gives up on this after a MiB, but recovery searches to the end.
  const path = save('zeros.fxt', Buffer.alloc(4096, 0xff));
  truncateSync(path, 2 ** 34);
  await visit.drop(path);
  await visit.press('#recover');
  await visit.until('#recovery progress[value]');
  await page.keyboard.press('Enter');
  await visit.until('#recovery[hidden]');
  assert.equal(await visit.focused(), 'Search it for records');
});

test('text from a trace, and its name, stay text', async () => {
  const hostile = '<img src=x onerror=alert(1)></td><script>alert(2)</script>\u202egnp.exe\u0007\n\u001b[31m\u2066&amp;';
  const line = { type: 'duration_begin', ts: '5', pid: '1', tid: '2', category: hostile, name: hostile };
  const long = { ...line, ts: '6', category: '', name: 'é'.repeat(10_000) };
  const encoded = run(FXTTOOL, ['encode', '-'], [line, long].map((record) => `${JSON.stringify(record)}\n`).join(''));
  const path = save('<img src=x onerror=alert(3)>\u202etxt\u0001\n.fxt', encoded.stdout);
  const shown = await assertChecksAlike(visit, path);
  assert.equal(shown.name, '<img src=x onerror=alert(3)>\\u202etxt\\u0001\\u000a.fxt');
  assert.match(shown.rules['unmatched-begin'].findings[0].subject, /<img src=x/);
  const rows = await visit.clickStrip(0.5);
  assert.ok(rows.some(({ text }) => text.includes('<script>alert(2)</script>')));
  assert.match(rows.at(-1).text, /éé…$/);
  await visit.recover();
  assert.doesNotMatch((await visit.download()).name, /[\p{Cc}\p{Cf}]/u);
  assert.equal(await page.locator('#result :is(img, script)').count(), 0);
  assert.doesNotMatch(await page.locator('#result').textContent(), /[\p{Cc}\p{Cf}]/u);
});

test('nothing sticks out of a narrow screen', async () => {
  await page.setViewportSize({ width: 360, height: 700 });
  const overflow = () =>
    page.evaluate(() => [...document.querySelectorAll('main *')].filter((node) => node.getBoundingClientRect().right > 360).length);
  assert.equal(await overflow(), 0);
  for (const name of ['Faulty writer', 'Damaged']) {
    await visit.example(name);
    await visit.clickStrip(0.5);
    await visit.recover();
    assert.equal(await overflow(), 0);
  }
});

test('text has enough contrast, in light and in dark', async () => {
  const luminance = (hex) => {
    const channels = hex.match(hex.length === 4 ? /\w/g : /\w\w/g).map((digits) => parseInt(digits.padEnd(2, digits), 16) / 255);
    const [red, green, blue] = channels.map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const colour = async (name) =>
    luminance(await page.evaluate((key) => getComputedStyle(document.body).getPropertyValue(key).trim(), `--${name}`));
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    assert.equal((await colour('page')) > 0.5, colorScheme === 'light');
    for (const ink of ['text', 'quiet', 'accent', 'warning', 'error']) {
      for (const paper of ['page', 'card', 'well', 'accent-wash', 'warning-wash', 'error-wash', 'on-solid']) {
        const ratio = (await colour(ink)) / (await colour(paper));
        assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, `${ink} on ${paper} in ${colorScheme}`);
      }
    }
  }
});

test('all of that asked only for the page’s own files, and drew no complaint', () => {
  const isOwn = (request) => request.startsWith(`GET ${address}`) || request.startsWith('GET blob:');
  assert.ok(visit.requests.includes(`GET ${address}engine.wasm`));
  assert.deepEqual(visit.requests.filter((request) => !isOwn(request)), []);
  assert.deepEqual(visit.complaints, []);
});

test('the policy keeps the page and its worker from reaching another server', async () => {
  let hits = 0;
  const other = await serve((_, response) => response.end(`${++hits}`));
  const reach = (url) => fetch(url, { mode: 'no-cors' }).then(() => 'reached', () => 'blocked');
  await visit.example('Clean');
  for (const place of [page, page.workers().at(-1)]) {
    assert.deepEqual([await place.evaluate(reach, other), await place.evaluate(reach, address)], ['blocked', 'reached']);
  }
  assert.equal(hits, 0);
});

// A tab with a recovered trace, in which each request for Perfetto gets a stand-in with this script.
async function withMockPerfetto(script) {
  const own = await open();
  await own.context.route(`${PERFETTO}/**`, (route) => route.fulfill({ contentType: 'text/html', body: `<script>${script}</script>` }));
  await own.example('Damaged');
  await own.recover();
  assert.ok(!own.requests.some((request) => request.includes(PERFETTO)));
  return {
    own,
    click: () => own.page.getByRole('button', { name: 'Open in Perfetto' }).click(),
    says: (text) => own.page.locator('#perfetto-status', { hasText: text }).waitFor(),
  };
}

test('Perfetto gets the recovered bytes, once it has answered', async () => {
  const { own, click, says } = await withMockPerfetto(`
    let pings = 0;
    window.received = new Promise((resolve) => onmessage = ({ data, source, origin }) => {
      if (data !== 'PING') resolve({ pings, title: data.perfetto.title, bytes: [...new Uint8Array(data.perfetto.buffer)] });
      else if (++pings >= 3) source.postMessage('PONG', origin);
    });`);
  const [viewer] = await Promise.all([own.page.waitForEvent('popup'), click()]);
  await says('Perfetto has the trace');
  const { pings, title, bytes } = await viewer.evaluate(() => window.received);
  assert.deepEqual([pings >= 3, title], [true, 'damaged.recovered.fxt']);
  assert.deepEqual(Buffer.from(bytes), (await own.download()).read());
});

test('a window that is elsewhere, silent, closed or blocked gets nothing, and the page says so', async () => {
  const body = `<script>
    window.received = [];
    onmessage = ({ data }) => received.push(data);
    setInterval(() => opener.postMessage('PONG', '*'), 20);</script>`;
  const impostor = await serve((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(body));
  const { own, click, says } = await withMockPerfetto(`location = '${impostor}'`);
  await own.page.evaluate(() => (window.pongs = new Promise((resolve) => {
    let count = 0;
    addEventListener('message', () => ++count === 20 && resolve());
  }), 0));
  const [viewer] = await Promise.all([own.page.waitForEvent('popup'), click()]);
  await own.page.evaluate(() => window.pongs);
  await own.page.evaluate(() => (performance.now = () => 1e9));
  await says('Perfetto did not answer in 30 seconds');
  assert.deepEqual(await viewer.evaluate(() => window.received), []);

  const [second] = await Promise.all([own.page.waitForEvent('popup'), click()]);
  await second.close();
  await says('was closed before it answered');

  await own.page.evaluate(() => (window.open = () => null));
  await click();
  await says('The browser blocked Perfetto’s window');
});

// Node 18 would run an `after` hook only once nothing is left open.
test('the browser closes', () => browser.close());
