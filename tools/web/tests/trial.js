// trial.js [SIZE]: times the page beside the native programs on a large sorted trace, and tries a file past 4 GiB.
import assert from 'node:assert/strict';
import { appendFileSync, rmSync, statSync, truncateSync } from 'node:fs';

import { launch } from './browser.js';
import { assertSameFindings, lint } from './compare.js';
import { blobHead, event, FXTLINT, FXTTOOL, MAGIC, MAKE_WORKLOAD, repeated, run, save, scratch } from './traces.js';

const { browser, open } = await launch();
const visit = await open();
visit.patience = 3_600_000;
const devtools = await browser.newBrowserCDPSession();

async function browserCpu() {
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

function report(name, wall, cpu, remark = '') {
  console.log(`${name.padEnd(32)} ${wall.toFixed(2).padStart(6)} s ${cpu.toFixed(2).padStart(6)} s of CPU  ${remark}`);
}

function timeProgram(name, ...command) {
  const { stderr } = run('time', ['-f', '%e %U %S', ...command]);
  const [wall, user, system] = `${stderr}`.trim().split('\n').at(-1).split(' ').map(Number);
  report(name, wall, user + system);
}

async function timePage(name, action) {
  await visit.page.evaluate(() => {
    let last = performance.now();
    window.longestGap = 0;
    clearInterval(window.ticks);
    window.ticks = setInterval(() => {
      window.longestGap = Math.max(window.longestGap, performance.now() - last);
      last = performance.now();
    }, 10);
  });
  const [cpu, start] = [await browserCpu(), performance.now()];
  const result = await action();
  const wall = (performance.now() - start) / 1000;
  const gap = await visit.page.evaluate(() => window.longestGap);
  report(name, wall, (await browserCpu()) - cpu, `longest gap between 10 ms ticks: ${gap.toFixed(0)} ms`);
  return result;
}

async function timeCheck(kind, path) {
  const expected = lint(path);
  timeProgram(`${kind}: fxtlint`, FXTLINT, path);
  assertSameFindings(await timePage(`${kind}: the page`, () => visit.drop(path)), expected);
  for (const [name, fraction] of [['first click, at the end', 0.99], ['later click, at 60%', 0.6]]) {
    const rows = await timePage(`${kind}: ${name}`, () => visit.clickStrip(fraction));
    assert.ok(rows.length === 12 && Math.abs(rows[0].offset / length - fraction) < 0.005);
  }
}

const trace = scratch('sorted.fxt');
run(MAKE_WORKLOAD, ['--workload', 'mixed', '--size', process.argv[2] ?? '1G', '-o', trace]);
const length = statSync(trace).size;
console.log(`Chromium ${browser.version()}, ${length} bytes`);
await timeCheck('plain', trace);
timeProgram('plain: fxttool recover', FXTTOOL, 'recover', trace, '-o', '/dev/null');
assert.match((await timePage('plain: Recover', () => visit.recover())).text, /nothing to change/);
assert.equal(run('cmp', [trace, (await visit.download()).path]).status, 0);
run('zstd', ['-1', '--rm', trace]);
await timeCheck('zstd', `${trace}.zst`);
rmSync(`${trace}.zst`);

const sparse = save('sparse.fxt', MAGIC, blobHead(2 ** 32));
truncateSync(sparse, 32 + 2 ** 32);
appendFileSync(sparse, Buffer.concat([repeated(event(), 8), event({ name: 9 }), repeated(event(), 8)]));
assertSameFindings(await timePage('past 4 GiB: the page', () => visit.drop(sparse)), lint(sparse));
const chosen = (await visit.clickStrip(1)).find(({ isChosen }) => isChosen);
assert.deepEqual([chosen.offset, chosen.rules], [2 ** 32 + 32 + 8 * 32, ['undefined-string']]);
assert.deepEqual(visit.complaints, []);
await browser.close();
