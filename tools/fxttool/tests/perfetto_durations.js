// Fails unless the durations that fxttool stats gives for each name are those of Perfetto's slices.
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { startEngine } = require('../../../conformance/adapters/perfetto/engine.js');

const [engineFolder, fxttool, ...traces] = process.argv.slice(2);
const run = (...words) => execFileSync(fxttool, words, { maxBuffer: 2 ** 31 });

// Perfetto makes a slice of an instant too, so those of no length are left to the count.
const FIGURES = `
  with inside as (select parent_id as id, sum(dur) as dur from slice where dur > 0 group by 1)
  select coalesce(slice.name, '') as name, slice.dur, slice.dur - coalesce(inside.dur, 0) as self,
    iif(track_id in (select id from thread_track), 'slice', 'async') as kind
  from slice left join inside using (id) where slice.dur > 0 order by slice.dur`;

async function slicesByRow(trace) {
  const engine = await startEngine(engineFolder);
  engine.load(fs.readFileSync(trace));
  const rows = new Map();
  for (const slice of engine.query(FIGURES)) {
    const key = `${slice.kind} ${slice.name}`;
    if (!rows.has(key)) rows.set(key, []);
    rows.get(key).push(slice);
  }
  const counts = engine.query(`
    select coalesce(name, '') as name, count(*) as count from slice where dur >= 0 group by 1`);
  return [rows, new Map(counts.map(({ name, count }) => [name, Number(count)]))];
}

const sum = (slices, key) => slices.reduce((total, slice) => total + slice[key], 0n);

// The faults of one row, and the largest relative error of its percentiles.
function compare(row, slices) {
  const empty = row.count - slices.length;
  const at = (percent) => slices[Math.ceil(row.count * percent / 100) - 1 - empty]?.dur ?? 0n;
  const expected = { total_ns: sum(slices, 'dur'), max_ns: at(100), median_ns: at(50), p99_ns: at(99) };
  if (row.kind === 'slice') expected.self_ns = sum(slices, 'self');
  const faults = [];
  let worst = 0;
  for (const [key, value] of Object.entries(expected)) {
    const error = Math.abs(Number(BigInt(row[key]) - value)) / Number(value || 1n);
    const isEstimate = row.count > 256 && ['median_ns', 'p99_ns'].includes(key);
    if (error > (isEstimate ? 1 / 128 : 0)) faults.push(`${key} ${row[key]}, not ${value}`);
    worst = Math.max(worst, error);
  }
  return [faults, worst];
}

async function check(trace) {
  const ours = JSON.parse(run('stats', '--format=json', trace)).durations.rows;
  const [theirs, counts] = await slicesByRow(trace);
  const faults = [];
  let worst = 0;
  for (const row of ours) {
    const key = `${row.kind} ${row.name}`;
    const [found, error] = compare(row, theirs.get(key) ?? []);
    faults.push(...found.map((fault) => `${key}: ${fault}`));
    worst = Math.max(worst, error);
    theirs.delete(key);
  }
  faults.push(...[...theirs.keys()].map((key) => `${key}: only in Perfetto`));
  // diff counts the instants as well. Perfetto's counts also hold async instants.
  const asyncInstants = run('dump', trace).toString().split('\n')
    .filter((line) => line.includes('"async_instant"')).map((line) => JSON.parse(line).name);
  const counted = JSON.parse(run('diff', '--format=json', trace, trace)).rows;
  const take = (name, count) => counts.set(name, (counts.get(name) ?? 0) - count);
  counted.forEach((row) => take(row.name, row.old.count));
  asyncInstants.forEach((name) => take(name, 1));
  for (const [name, surplus] of counts) if (surplus) faults.push(`${name}: Perfetto counts ${surplus} more`);
  const total = ours.reduce((count, row) => count + row.count, 0);
  console.log(`${trace}: ${total} durations in ${ours.length} rows, ${faults.length} differences, ` +
    `largest error ${(100 * worst).toFixed(2)}%`);
  faults.slice(0, 10).forEach((fault) => console.log(`  ${JSON.stringify(fault)}`));
  if (faults.length > 0 || total === 0) process.exitCode = 1;
}

async function main() {
  for (const trace of traces) await check(trace);
}

main();
