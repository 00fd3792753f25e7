// The reader adapter for Perfetto: node reader.js UI_FOLDER < TRACE
// It prints what the engine's tables hold after the import.
'use strict';
const { isUtf8 } = require('node:buffer');
const fs = require('node:fs');
const { Refusal, startEngine } = require('./engine.js');

const REFUSED = 1;

// Text is selected as hexadecimal, which keeps every byte.
const SLICES = `
  select ts, dur, pid, tid, hex(category) as category, hex(slice.name) as name, slice.arg_set_id
  from slice join thread_track on track_id = thread_track.id
  join thread using (utid) left join process using (upid)`;
const ARGUMENTS = `
  select arg_set_id, hex(key) as name, value_type, int_value, real_value, hex(string_value) as hex
  from args`;
const OBJECTS = `
  select 1 as object_type, pid as koid, hex(name) as name from process where name is not null
  union all select 2, tid, hex(name) from thread where name is not null`;

function text(hex) {
  const bytes = Buffer.from(hex, 'hex');
  return isUtf8(bytes) ? bytes.toString() : { hex };
}

function argumentValue(row) {
  switch (row.value_type) {
    case 'string': return text(row.hex);
    case 'bool': return row.int_value !== 0n;
    case 'pointer': return BigInt.asUintN(64, row.int_value);
    // SQLite returns a NaN as NULL.
    case 'real': return row.real_value ?? NaN;
    default: return row.int_value;
  }
}

function print(line) {
  const isSpecial = (value) => typeof value === 'number' && !Number.isFinite(value);
  const json = JSON.stringify(line, (_, value) => {
    if (Object.is(value, -0)) return [];
    return typeof value === 'bigint' || isSpecial(value) ? String(value) : value;
  });
  // JSON.stringify cannot write a negative zero.
  console.log(json.replaceAll('"value":[]', '"value":-0.0'));
}

function printSlices(engine) {
  const argumentSets = new Map();
  for (const row of engine.query(ARGUMENTS)) {
    if (!argumentSets.has(row.arg_set_id)) argumentSets.set(row.arg_set_id, []);
    argumentSets.get(row.arg_set_id).push({ name: text(row.name), value: argumentValue(row) });
  }
  for (const { ts, dur, pid, tid, category, name, arg_set_id: set } of engine.query(SLICES)) {
    const type = dur === 0n ? 'instant' : dur < 0n ? 'duration_begin' : 'duration_complete';
    const end = dur > 0n ? ts + dur : undefined;
    const args = argumentSets.get(set);
    print({ type, ts, end, pid, tid, category: text(category), name: text(name), args });
  }
}

async function main(folder) {
  const engine = await startEngine(folder);
  try {
    engine.load(fs.readFileSync(process.stdin.fd));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    console.error(error.message);
    process.exitCode = REFUSED;
    return;
  }
  printSlices(engine);
  for (const row of engine.query(OBJECTS)) {
    print({ type: 'kernel_object', ...row, name: text(row.name) });
  }
}

main(process.argv[2]);
