// Cuts a trace into equal windows. Fails unless Perfetto shows in each excerpt the thread slices
// that it shows in that window of the whole: the same names, threads, depths and clipped times.
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { startEngine } = require('../../../conformance/adapters/perfetto/engine.js');

const [engineFolder, fxttool, trace, windowCount = '4'] = process.argv.slice(2);
const run = (...words) => execFileSync(fxttool, words, { maxBuffer: 2 ** 31 });

async function slicesOf(bytes) {
  const engine = await startEngine(engineFolder);
  engine.load(bytes);
  return engine.query(`
    select ts, dur, depth, category, slice.name, tid, thread.name as thread, process.name as process
    from slice join thread_track on track_id = thread_track.id join thread using (utid)
    left join process using (upid)`);
}

function clipped(slices, from, to) {
  const isOpen = ({ dur }) => dur < 0n;
  return slices
    .filter((slice) => slice.ts < to && (isOpen(slice) || slice.ts + slice.dur >= from))
    .map((slice) => {
      const ts = slice.ts < from ? from : slice.ts;
      const end = slice.ts + slice.dur < to ? slice.ts + slice.dur : to;
      return describe({ ...slice, ts, dur: isOpen(slice) ? -1n : end - ts });
    });
}

const describe = (slice) => Object.values(slice).join('\t');

// Perfetto converts the upper 32 bits of a tick with a rounded factor, which moves an edge a little.
function asPerfettoShows(ns, providers) {
  const second = 1000000000n;
  const rates = new Set(providers.rows.map((row) => BigInt(row.ticks_per_second)));
  const [rate] = rates.size === 1 ? rates : [second];
  const tick = (ns * rate + second - 1n) / second;
  return (tick >> 32n) * ((second << 32n) / rate) + BigInt.asUintN(32, tick) * second / rate;
}

async function main() {
  const { time, providers } = JSON.parse(run('stats', '--format', 'json', trace));
  const edge = (i) => BigInt(time.start_ns) + (BigInt(time.duration_ns) + 1n) * i / BigInt(windowCount);
  const whole = await slicesOf(fs.readFileSync(trace));
  if (whole.length === 0) throw new Error('Perfetto shows no thread slice in the whole');
  for (let i = 0n; i < BigInt(windowCount); i++) {
    const [from, to] = [edge(i), edge(i + 1n)];
    const excerpt = run('cut', '--absolute', `--from=${from}ns`, `--to=${to}ns`, trace);
    const expected = clipped(whole, ...[from, to].map((ns) => asPerfettoShows(ns, providers))).sort();
    const found = (await slicesOf(excerpt)).map(describe).sort();
    const at = [...expected, undefined].findIndex((line, index) => line !== found[index]);
    console.log(`${from} to ${to} ns: ${expected.length} slices, ${at < 0 ? 'same' : 'DIFFERENT'}`);
    if (at >= 0) {
      console.log(`  whole:   ${JSON.stringify(expected[at])}\n  excerpt: ${JSON.stringify(found[at])}`);
      process.exitCode = 1;
    }
  }
}

main();
