// Compressed, damaged, large and wrong inputs.
import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { launch } from './browser.js';
import { assertChecksAlike, assertRecordsAlike, assertRecoversAlike, dump } from './compare.js';
import { blobHead, event, MAGIC, repeated, ROOT, save, SHOWCASE, workload, zstd } from './traces.js';

// 96 MiB for each instance: enough for any of these traces, but not for zstd's largest window.
const { browser, open } = await launch(['--js-flags=--wasm-max-mem-pages=1536']);
const visit = await open();

const showcase = readFileSync(SHOWCASE);
const gzip = (bytes) => gzipSync(bytes, { level: 1 });

function flipped(bytes, index) {
  const copy = Buffer.from(bytes);
  copy[index] ^= 0x55;
  return copy;
}

// libzstd notices a flip among its Huffman codes sooner on some processors than on others, so zstd's is in the checksum.
const codecs = [
  ['gz', gzip, (bytes) => flipped(bytes, bytes.length >> 1)],
  ['zst', zstd, (bytes) => flipped(bytes, bytes.length - 1)],
];

for (const [extension, compress, damage] of codecs) {
  const whole = compress(showcase);
  const [first, second, third] = [0, 5000, 10_000].map((start) => compress(showcase.subarray(start, start + 5000)));
  const cases = {
    whole: [whole],
    cut: [whole.subarray(0, -300)],
    flipped: [damage(whole)],
    'damaged-member': [first, damage(second), third],
  };
  for (const [name, parts] of Object.entries(cases)) {
    test(`${name}.${extension}`, async () => {
      const path = save(`${name}.fxt.${extension}`, ...parts);
      const shown = await assertChecksAlike(visit, path);
      assert.equal(shown.title === 'The trace is clean', name === 'whole');
      if (name === 'damaged-member') {
        const rows = await visit.clickStrip(0.5);
        assertRecordsAlike(rows, dump(path));
        assert.ok(rows.find(({ isChosen }) => isChosen).isGap && rows.at(-1).offset > 9000);
      }
      await assertRecoversAlike(visit, path);
    });
  }
}

test('damage is drawn where it lies', async () => {
  const events = repeated(event(), 100);
  const length = 8 + 3 * events.length;
  const shown = await assertChecksAlike(visit, save('hole.fxt', MAGIC, events, Buffer.alloc(events.length), events));
  assert.deepEqual(shown.strip.damage, [[(100 * 3208) / length, (100 * 3200) / length]]);
  const rows = await visit.clickStrip(0.6);
  assert.deepEqual(rows.slice(5, 8).map(({ offset }) => offset), [3176, 3208, 6408]);
  assert.deepEqual([rows[6].text, rows[6].isChosen], ['3,200 bytes without a record', true]);
});

test('the records at any place of a long trace are those of fxttool dump', async () => {
  const bytes = workload('10M');
  const plain = save('long.fxt', bytes);
  const dumped = dump(plain);
  for (const path of [save('long.fxt.gz', gzip(bytes)), save('long.fxt.zst', zstd(bytes)), plain]) {
    await assertChecksAlike(visit, path);
    for (const fraction of [0.95, 0.5, 0]) {
      const rows = await visit.clickStrip(fraction);
      assertRecordsAlike(rows, dumped);
      assert.ok(Math.abs(rows[0].offset / bytes.length - fraction) < 0.005);
    }
  }
  await assertRecoversAlike(visit, plain);
});

test('a click in long damage or a large record does not read it again', async () => {
  const [events, long] = [repeated(event(), 4), Buffer.alloc(24 << 20)];
  const path = save('sparse.fxt', MAGIC, events, blobHead(long.length), long, events, long, events);
  const dumped = dump(path);
  await visit.drop(path);
  await visit.clickStrip(1);
  const worker = visit.page.workers().at(-1);
  await worker.evaluate(() => {
    const { slice } = Blob.prototype;
    Blob.prototype.slice = function (start, end) {
      globalThis.starts.push(start);
      return slice.call(this, start, end);
    };
  });
  for (const [fraction, text] of [[0.25, /^bare_large_blob/], [0.75, /^25,165,824 bytes without/]]) {
    await worker.evaluate(() => (globalThis.starts = []));
    const rows = await visit.clickStrip(fraction);
    assertRecordsAlike(rows, dumped);
    assert.match(rows.find(({ isChosen }) => isChosen).text, text);
    const starts = await worker.evaluate(() => globalThis.starts);
    const isDeepInside = (start) => Math.abs((start % long.length) / long.length - 0.5) < 0.2;
    assert.ok(starts.length > 0 && !starts.some(isDeepInside), `${starts}`);
  }
});

test('a click hits one error among many warnings', async () => {
  const warned = repeated(event({ type: 3 }), 2000);
  await visit.drop(save('lone.fxt', MAGIC, warned, event({ name: 9 }), warned));
  const chosenAt = async (depth) => (await visit.clickStrip(0.505, depth)).find(({ isChosen }) => isChosen).rules;
  assert.deepEqual([await chosenAt(0.9), await chosenAt(0.1)], [['undefined-string'], ['unmatched-end']]);
});

test('unknown data gets the finding of fxtlint', () => assertChecksAlike(visit, save('unknown.bin', Buffer.alloc(4096, 0xff))));

test('Earlier and Later page through the records, and stop at the ends', async () => {
  await visit.drop(save('pages.fxt', MAGIC, repeated(event(), 20)));
  const span = (rows) => [rows[0].offset, rows.at(-1).offset];
  const turn = async (name) => {
    await visit.page.getByRole('button', { name }).click();
    return span(await visit.records());
  };
  const isOff = (name) => visit.page.getByRole('button', { name }).isDisabled();
  assert.deepEqual(span(await visit.clickStrip(0)), [0, 328]);
  assert.deepEqual([await isOff('Earlier'), await isOff('Later')], [true, false]);
  assert.deepEqual(await turn('Later'), [328, 616]);
  assert.deepEqual([await isOff('Earlier'), await isOff('Later')], [false, true]);
  assert.deepEqual(await turn('Earlier'), [0, 328]);
});

test('a million findings make a short page, and the strip has them all', async () => {
  const faulty = repeated(event({ name: 9 }), 500_000);
  const path = save('million.fxt', MAGIC, faulty, repeated(event(), 250_000), faulty);
  const { strip } = await assertChecksAlike(visit, path);
  assert.ok((await visit.page.locator('body *').count()) < 3000);
  const marksIn = (from, to) => strip.errors.filter(({ percent }) => percent > from && percent < to).length;
  assert.ok(marksIn(0, 40) > 200 && marksIn(40.1, 59.9) === 0 && marksIn(60, 100) > 200);
  assert.ok((await visit.clickStrip(0.9)).every(({ rules }) => rules.join() === 'undefined-string'));
});

test('only the first changes of a recovery are listed', async () => {
  const path = save('names.fxt', MAGIC, ...Array.from({ length: 150 }, (_, i) => event({ name: i + 1 })));
  await assertChecksAlike(visit, path);
  await assertRecoversAlike(visit, path);
});

test('a long unsorted trace gets its second pass', async () => {
  const [begin, end] = [2, 3];
  const pair = Buffer.concat([event({ type: begin, time: 5000 }), event({ type: end, time: 5000 })]);
  const late = [event({ type: end, time: 20 }), event({ type: begin, time: 10 }), event({ type: begin, time: 9000 })];
  const bytes = Buffer.concat([MAGIC, repeated(pair, 150_000), ...late]);
  for (const path of [save('unsorted.fxt', bytes), save('unsorted.fxt.gz', gzip(bytes))]) {
    const shown = await assertChecksAlike(visit, path, ['--target', 'perfetto']);
    assert.equal(shown.rules['unmatched-begin'].findings[0].offset, bytes.length - 32);
  }
});

test('without memory to sort a trace, the other rules still hold, and a warning says so', async () => {
  const backwards = zstd(repeated(Buffer.concat([event({ type: 2, time: 9 }), event({ type: 3, time: 5 })]), 100_000));
  await visit.setPerfetto(false);
  const shown = await visit.drop(save('sort.fxt.zst', zstd(Buffer.concat([MAGIC, event({ name: 9 })])), repeated(backwards, 25)));
  assert.equal(shown.text, '1 error and 1 warning in 5,000,002 records.');
  assert.match(shown.rules['timeline-incomplete'].findings[0].message, /memory ran out/);
});

test('the worker of a large job ends with it, and so gives its memory back', async () => {
  await visit.drop(SHOWCASE);
  const ended = visit.workersEnd();
  await visit.drop(save('large.fxt', MAGIC, blobHead(2 ** 24), Buffer.alloc(2 ** 24)));
  await ended;
});

test('offsets past 4 GiB are right', async () => {
  await visit.setPerfetto(false);
  const zeros = zstd(Buffer.alloc(2 ** 25));
  const tail = zstd(Buffer.concat([repeated(event(), 8), event({ name: 9 }), repeated(event(), 8)]));
  const shown = await visit.drop(save('huge.fxt.zst', zstd(Buffer.concat([MAGIC, blobHead(2 ** 32)])), repeated(zeros, 2 ** 7), tail));
  assert.equal(shown.text, '1 error and 0 warnings in 19 records.');
  assert.equal(shown.rules['undefined-string'].findings[0].offset, 2 ** 32 + 32 + 8 * 32);
});

test('what the page cannot check is refused, with the reason', async () => {
  const sample = (format, extension) => {
    const folder = join(ROOT, 'corpus', format);
    return join(folder, readdirSync(folder).find((name) => name.startsWith('clean') && name.endsWith(extension) && !/brotli/.test(name)));
  };
  const cases = [
    [[save('empty.fxt')], /^Not an FXT trace: This is an empty file/],
    [[join(ROOT, 'README.md')], /^Not an FXT trace: This is a text file/],
    [[join(sample('ctf', ''), 'metadata')], /^Not an FXT trace: This is one file of a CTF trace/],
    [[sample('ctf', '')], /^That is a folder: .* CTF/],
    [[sample('apitrace', '.trace')], /^That is an apitrace trace: This page reads only FXT/],
    [[join(ROOT, 'corpus/apitrace/clean-gzip.trace')], /^That is an apitrace trace/],
    [[sample('buffer', '.buffer')], /^That is a provider’s buffer image/],
    [[sample('fifo', '.fifo')], /^That is a FIFO transcript/],
    [[save('trace.xz', Buffer.from('\xfd7zXZ\0', 'latin1'))], /^The file cannot be checked: This is an xz file/],
    [[SHOWCASE, join(ROOT, 'README.md')], /^One trace at a time: 2 files were dropped/],
    [[save('window.fxt.zst', zstd(showcase, '--long=27'))], /^The file cannot be checked: .*out of memory/i],
  ];
  for (const [files, expected] of cases) {
    const shown = await visit.drop(...files);
    assert.match(`${shown.title}: ${shown.text}`, expected);
    assert.equal(shown.strip, null);
  }
  await assertChecksAlike(visit, SHOWCASE);
});

test('a file that changes after its check is not read as if it had not', async () => {
  const path = save('growing.fxt', showcase);
  await visit.drop(path);
  appendFileSync(path, event());
  utimesSync(path, 1000, 1000);
  assert.match((await visit.recover()).text, /^The file cannot be read; if it has changed/);
});

test('the browser had nothing to complain of', () => assert.deepEqual(visit.complaints, []));

// Node 18 would run an `after` hook only once nothing is left open.
test('the browser closes', () => browser.close());
