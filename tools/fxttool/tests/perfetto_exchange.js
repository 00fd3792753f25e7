// Fails unless Perfetto shows the same slices and arrows in each trace as in its Chrome JSON, and
// those of all the traces in their merger.
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { startEngine } = require('../../../conformance/adapters/perfetto/engine.js');

const [engineFolder, fxttool, ...traces] = process.argv.slice(2);
const run = (...words) =>
  execFileSync(fxttool, words, { maxBuffer: 2 ** 31, stdio: ['ignore', 'pipe', 'pipe'] });

// Perfetto rounds ticks and microseconds in ways of its own, so a time may differ by 2 ns, and by 1
// more for each second on the clock.
const isNear = (a, b) => (a > b ? a - b : b - a) <= 2n + a / 1000000000n;

// The JSON has logs as slices, and Perfetto's reader of FXT does not. Both draw an instant as a
// slice, but only the JSON's on the track of its scope, so an instant's depth is not compared.
async function contentOf(bytes) {
  const engine = await startEngine(engineFolder);
  engine.load(bytes);
  return [
    ...engine.query(`
      select 'slice ' || ifnull(name, '') || ' at depth ' || iif(dur = 0, 0, depth) as what, ts, dur
      from slice where name is not 'log'`),
    ...engine.query(`
      select 'arrow from ' || ifnull(a.name, '') || ' to ' || ifnull(b.name, '') as what, a.ts, b.ts - a.ts as dur
      from flow join slice a on a.id = slice_out join slice b on b.id = slice_in`),
  ];
}

const order = (a, b) => (a > b) - (a < b);
const sorted = (rows) =>
  rows.sort((a, b) => order(a.what, b.what) || order(a.ts, b.ts) || order(a.dur, b.dur));
const describe = (row) => (row ? `${row.what}, from ${row.ts} for ${row.dur} ns` : 'nothing');

function compare(label, expected, found) {
  [expected, found].forEach(sorted);
  const isSame = (a, b) =>
    a && b ? a.what === b.what && isNear(a.ts, b.ts) && isNear(a.ts + a.dur, b.ts + b.dur) : a === b;
  const at = [...expected, undefined].findIndex((row, index) => !isSame(row, found[index]));
  console.log(`${label}: ${found.length} of ${expected.length} slices and arrows, ${at < 0 ? 'same' : 'DIFFERENT'}`);
  if (at >= 0) {
    console.log(`  source: ${describe(expected[at])}\n  result: ${describe(found[at])}`);
    process.exitCode = 1;
  }
}

function asFxt(trace) {
  return /\.fxt(\.gz)?$/.test(trace) ? fs.readFileSync(trace) : run('convert', trace);
}

async function main() {
  let all = [];
  for (const trace of traces) {
    const source = await contentOf(asFxt(trace));
    compare(`${trace} as JSON`, source, await contentOf(run('convert', '--to=chrome', trace)));
    all = all.concat(source);
  }
  compare('merged', all, await contentOf(run('merge', ...traces)));
}

main();
