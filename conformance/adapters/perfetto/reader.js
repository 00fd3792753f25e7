// The reader adapter for Perfetto: node reader.js UI_FOLDER < TRACE
// It prints what the engine's tables hold after the import.
'use strict';
const { isUtf8 } = require('node:buffer');
const fs = require('node:fs');
const readline = require('node:readline');
const { Refusal, startEngine } = require('./engine.js');

const REFUSED = 1;
const lines = [];

// Text is selected as hexadecimal, which keeps every byte.
const SLICES = `
  select slice.id, ts, dur, pid, tid, hex(category) as category, hex(slice.name) as name, slice.arg_set_id
  from slice join thread_track on track_id = thread_track.id
  join thread using (utid) left join process using (upid)`;
// In v47 these are on the tracks of a process, and have their id. Later only the process is kept.
const ASYNC_SLICES = `
  select ts, dur, pid, extract_arg(track.source_arg_set_id, 'trace_id') as id,
    hex(category) as category, hex(slice.name) as name, slice.arg_set_id
  from slice join track on track_id = track.id left join process_track on track_id = process_track.id
  left join process
    on process.upid = coalesce(process_track.upid, extract_arg(track.source_arg_set_id, 'upid'))
  where track_id not in (select id from thread_track)`;
const COUNTERS = `
  select ts, value, pid, hex(t.name) as track
  from counter join process_counter_track as t on track_id = t.id join process using (upid)
  order by counter.id`;
const FLOWS = 'select trace_id, slice_out, slice_in from flow order by id';
const STATES = 'select ts, cpu, tid, state from thread_state join thread using (utid) order by thread_state.id';
const ARGUMENTS = `
  select arg_set_id, hex(key) as name, value_type, int_value, real_value, hex(string_value) as hex
  from args`;
const OBJECTS = `
  select 1 as object_type, pid as koid, hex(name) as name from process where name is not null
  union all select 2, tid, hex(name) from thread where name is not null`;

// The engine has one letter for a new thread and for one that can run on.
const THREAD_STATES = { R: 1, T: 2, S: 3, Z: 4, X: 5 };
const UNASSIGNED_STATE = 15;

function text(hex) {
  const bytes = Buffer.from(hex, 'hex');
  return isUtf8(bytes) ? bytes.toString() : { hex };
}

// JSON.stringify rounds the digits of a large whole number, and SQLite returns a NaN as NULL.
function real(value) {
  const isLargeInteger = Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 2 ** 64;
  return isLargeInteger ? BigInt(value) : value ?? NaN;
}

function unsigned(value) {
  return value === null ? undefined : BigInt.asUintN(64, value);
}

function argumentValue(row) {
  switch (row.value_type) {
    case 'string': return text(row.hex);
    case 'bool': return row.int_value !== 0n;
    case 'pointer': return unsigned(row.int_value);
    case 'real': return real(row.real_value);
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
  lines.push(`${json.replaceAll('"value":[]', '"value":-0.0')}\n`);
}

function readArguments(engine) {
  const sets = new Map();
  for (const row of engine.query(ARGUMENTS)) {
    if (!sets.has(row.arg_set_id)) sets.set(row.arg_set_id, []);
    sets.get(row.arg_set_id).push({ name: text(row.name), value: argumentValue(row) });
  }
  return sets;
}

function printSlices(slices, argumentSets) {
  for (const { ts, dur, pid, tid, category, name, arg_set_id: set } of slices) {
    const type = dur === 0n ? 'instant' : dur < 0n ? 'duration_begin' : 'duration_complete';
    const end = dur > 0n ? ts + dur : undefined;
    const args = argumentSets.get(set);
    print({ type, ts, end, pid, tid, category: text(category), name: text(name), args });
  }
}

function printAsyncEvents(engine, argumentSets) {
  for (const { ts, dur, pid, id, category, name, arg_set_id: set } of engine.query(ASYNC_SLICES)) {
    const event = { id: unsigned(id), pid, category: text(category), name: text(name) };
    const args = argumentSets.get(set);
    print({ type: dur === 0n ? 'async_instant' : 'async_begin', ts, ...event, args });
    if (dur > 0n) print({ type: 'async_end', ts: ts + dur, ...event });
  }
}

// Each argument of a counter has a track called NAME:ARGUMENT:ID, and those of one event have
// adjacent rows.
function printCounters(engine) {
  const events = [];
  for (const { ts, value, pid, track } of engine.query(COUNTERS)) {
    const parts = Buffer.from(track, 'hex').toString('latin1').split(':');
    const [argument, id] = parts.splice(-2);
    const [name, key] = [parts.join(':'), argument].map((part) => Buffer.from(part, 'latin1').toString());
    const last = events.at(-1);
    if (!last || last.ts !== ts || last.pid !== pid || last.id !== id || last.name !== name
        || last.args.some((other) => other.name === key)) {
      events.push({ type: 'counter', ts, id, pid, name, args: [] });
    }
    events.at(-1).args.push({ name: key, value: real(value) });
  }
  events.forEach(print);
}

// A row joins two slices. One that starts where the last with its id ended goes on from a step.
function printFlows(engine, slices) {
  const byId = new Map(slices.map((slice) => [slice.id, slice]));
  const ends = new Map();
  const event = (type, id, slice) => {
    const { pid, tid } = byId.get(slice);
    print({ type, id: unsigned(id), pid, tid });
  };
  for (const { trace_id: id, slice_out: from, slice_in: to } of engine.query(FLOWS)) {
    if (ends.has(id)) event(ends.get(id) === from ? 'flow_step' : 'flow_end', id, ends.get(id));
    if (ends.get(id) !== from) event('flow_begin', id, from);
    ends.set(id, to);
  }
  ends.forEach((slice, id) => event('flow_end', id, slice));
}

// A switch leaves a row for the outgoing thread, then one for the incoming. An idle thread has none.
function printScheduling(engine) {
  const rows = engine.query(STATES);
  for (let at = 0; at < rows.length; at++) {
    const { ts, cpu, tid, state } = rows[at];
    if (state === 'W') {
      print({ type: 'thread_wakeup', ts, cpu, tid });
      continue;
    }
    const next = rows[at + 1];
    const outgoing = state === 'Running' ? undefined : rows[at];
    const isPair = outgoing && next?.state === 'Running' && next.ts === ts && next.cpu === cpu;
    const incoming = isPair ? rows[++at] : outgoing ? undefined : rows[at];
    print({
      type: 'context_switch', ts, cpu,
      outgoing_state: THREAD_STATES[state] ?? UNASSIGNED_STATE,
      outgoing_tid: outgoing?.tid ?? 0,
      incoming_tid: incoming?.tid ?? 0,
    });
  }
}

// Returns the status, and leaves the output in `lines`.
function read(engine, trace) {
  try {
    engine.load(trace);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    console.error(error.message);
    return REFUSED;
  }
  const argumentSets = readArguments(engine);
  const slices = engine.query(SLICES);
  printSlices(slices, argumentSets);
  printAsyncEvents(engine, argumentSets);
  printCounters(engine);
  printFlows(engine, slices);
  printScheduling(engine);
  for (const row of engine.query(OBJECTS)) {
    print({ type: 'kernel_object', ...row, name: text(row.name) });
  }
  return 0;
}

async function main(folder) {
  const engine = await startEngine(folder);
  if (!process.env.FXTCONFORM_LONG_LIVED) {
    process.exitCode = read(engine, fs.readFileSync(process.stdin.fd));
    process.stdout.write(lines.join(''));
    return;
  }
  console.log('fxtconform long-lived 1');
  const paths = [];
  for await (const path of readline.createInterface({ input: process.stdin })) {
    if (paths.push(path) < 2) continue;
    const status = read(engine, fs.readFileSync(paths.shift()));
    fs.writeFileSync(paths.shift(), lines.splice(0).join(''));
    engine.reset();
    console.log(String(status));
  }
}

main(process.argv[2]);
