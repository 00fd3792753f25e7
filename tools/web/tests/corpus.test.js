// Every FXT file of the corpus gives on the page what it gives in the programs.
import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { launch } from './browser.js';
import { assertChecksAlike, assertRecoversAlike } from './compare.js';
import { ROOT } from './traces.js';

const { browser, open } = await launch();
const visit = await open();

// The second folder's traces are valid, and are there for what particular readers lose.
for (const [folder, flags] of [['fxt', []], ['targets', ['--target', 'perfetto']]]) {
  const names = readdirSync(join(ROOT, 'corpus', folder)).filter((name) => name.endsWith('.fxt'));
  assert.ok(names.length > 50);
  for (const name of names) {
    test(`${folder}/${name}`, async () => {
      const path = join(ROOT, 'corpus', folder, name);
      const shown = await assertChecksAlike(visit, path, flags);
      assert.equal(shown.canRecover, statSync(path).size > 0);
      if (shown.canRecover && folder === 'fxt') {
        await assertRecoversAlike(visit, path);
      }
    });
  }
}

test('the browser had nothing to complain of', () => assert.deepEqual(visit.complaints, []));

// Node 18 would run an `after` hook only once nothing is left open.
test('the browser closes', () => browser.close());
