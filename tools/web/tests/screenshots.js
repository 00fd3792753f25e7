// screenshots.js FOLDER: a picture of each state of the page, and docs/page.png for the README.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { launch } from './browser.js';
import { endlessTrace, event, MAGIC, repeated, ROOT, save, SHOWCASE } from './traces.js';

const folder = process.argv[2];
const { browser, open } = await launch(['--font-render-hinting=none', '--disable-lcd-text']);
const corpus = (name) => join(ROOT, 'corpus/fxt', `${name}.fxt`);

async function tour(prefix, options, wanted) {
  const visit = await open(options);
  const states = {
    empty: () => {},
    progress: async () => {
      await visit.startDrop(endlessTrace());
      await visit.page.getByText(/^\d{3}\.\d MiB of/).waitFor();
    },
    clean: () => visit.example('Clean'),
    warnings: () => visit.example('Lost in Perfetto'),
    errors: () => visit.example('Faulty writer'),
    text: () => visit.drop(corpus('error-invalid-utf8')),
    many: () => visit.drop(save('many.fxt', MAGIC, repeated(event({ name: 9 }), 9000), repeated(event(), 9000), repeated(event({ type: 3 }), 3000))),
    damage: () => visit.example('Damaged'),
    records: () => visit.clickStrip(0.6),
    recovered: async () => {
      await visit.example('Damaged');
      await visit.recover();
    },
    refused: () => visit.drop(corpus('error-not-a-trace-base64')),
    folder: () => visit.drop(join(ROOT, 'corpus')),
  };
  for (const name of wanted ?? Object.keys(states)) {
    await states[name]();
    await visit.page.screenshot({ path: join(folder, `${prefix}${name}.png`), fullPage: true, animations: 'disabled' });
  }
  await visit.context.close();
}

// The showcase, with one wrong bit in an event, a block that was never written, and a cut end.
async function takeReadmePicture() {
  const bytes = readFileSync(SHOWCASE).fill(0, 7680, 8704).subarray(0, 13_300);
  const visit = await open({ viewport: { width: 924, height: 1400 } });
  await visit.drop(SHOWCASE);
  const { offset } = (await visit.clickStrip(0.25)).find(({ seconds }) => seconds);
  bytes[offset + 7] ^= 0x04;
  await visit.drop(save('crashed.fxt', bytes));
  const { y } = await visit.page.locator('#verdict').boundingBox();
  const rule = await visit.page.locator('.rule').first().boundingBox();
  const clip = { x: 12, y: y - 13, width: 900, height: rule.y + rule.height - y + 25 };
  const picture = await visit.page.screenshot({ clip });
  writeFileSync(join(ROOT, 'docs/page.png'), execFileSync('pngquant', ['--nofs', '--strip', '-'], { input: picture }));
}

await tour('', {});
await tour('dark-', { colorScheme: 'dark' }, ['empty', 'errors', 'damage', 'records']);
await tour('narrow-', { viewport: { width: 360, height: 700 } }, ['empty', 'errors', 'recovered', 'records']);
await takeReadmePicture();
await browser.close();
