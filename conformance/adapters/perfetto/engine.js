// Perfetto's trace processor, as the WebAssembly build inside a Perfetto UI folder.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const v8 = require('node:v8');
const vm = require('node:vm');

// Numbers from Perfetto's trace_processor.proto.
const STREAM_MESSAGE = 1;
const REQUEST_METHOD = 2;
const APPEND = { method: 1, request: 101, response: 201 };
const FINALIZE = { method: 2 };
const RESET = { method: 11, request: 107 };
const QUERY = { method: 3, request: 103, response: 203 };
const QUERY_SQL = 1;
const RESULT = { columns: 1, error: 2, batch: 3 };
const BATCH = { kinds: 1, integers: 2, reals: 3, texts: 5 };
const CELL = { integer: 2, real: 3, text: 4 };

const WIRE = { varint: 0, fixed64: 1, bytes: 2 };

/** The engine returned an error for the trace. */
class Refusal extends Error {}

function varint(value) {
  const bytes = [];
  for (; value > 127; value >>>= 7) bytes.push((value & 127) | 128);
  return Buffer.from([...bytes, value]);
}

function bytesField(id, bytes) {
  return Buffer.concat([varint(id * 8 + WIRE.bytes), varint(bytes.length), bytes]);
}

function* varints(buffer, cursor = { at: 0 }) {
  while (cursor.at < buffer.length) {
    let value = 0n;
    for (let shift = 0n, more = true; more; shift += 7n) {
      value |= BigInt(buffer[cursor.at] & 127) << shift;
      more = buffer[cursor.at++] > 127;
    }
    yield value;
  }
}

function fields(message, id) {
  const cursor = { at: 0 };
  const numbers = varints(message, cursor);
  const next = () => Number(numbers.next().value);
  const found = [];
  while (cursor.at < message.length) {
    const tag = next();
    const wire = tag & 7;
    if (wire === WIRE.varint) {
      next();
      continue;
    }
    const size = wire === WIRE.bytes ? next() : wire === WIRE.fixed64 ? 8 : 4;
    if (tag >> 3 === id) found.push(message.subarray(cursor.at, cursor.at + size));
    cursor.at += size;
  }
  return found;
}

function* cells(batch) {
  const column = (id) => Buffer.concat(fields(batch, id));
  const integers = varints(column(BATCH.integers));
  const texts = column(BATCH.texts).toString().split('\0').values();
  const reals = column(BATCH.reals);
  let realCount = 0;
  for (const kind of column(BATCH.kinds)) {
    if (kind === CELL.integer) yield BigInt.asIntN(64, integers.next().value);
    else if (kind === CELL.real) yield reals.readDoubleLE(8 * realCount++);
    else yield kind === CELL.text ? texts.next().value : null;
  }
}

// The bundle expects to be a web worker, and to fetch its WebAssembly.
async function startWorker(folder) {
  // For one small trace, optimising the engine costs several times the run itself.
  v8.setFlagsFromString('--liftoff-only');
  const load = (url) => fs.readFileSync(path.join(folder, path.basename(url)));
  const worker = {
    console: { log() {}, warn() {}, error() {} },
    TextDecoder, TextEncoder, URL, Uint8Array, performance, crypto, setTimeout, clearTimeout,
    importScripts() {},
    location: { href: '' },
    WorkerGlobalScope: class {},
    XMLHttpRequest: class {
      open(_, url) { this.response = load(url); }
      send() {}
    },
  };
  worker.self = worker;
  vm.runInNewContext(load('engine_bundle.js').toString(), worker);
  // The engine loads at once, and says so through a promise.
  await new Promise(setImmediate);
  return worker;
}

async function startEngine(folder) {
  const replies = [];
  const port = { postMessage: (data) => replies.push(Buffer.from(data)) };
  (await startWorker(folder)).onmessage({ data: port });

  function call({ method, request, response }, body, Failure) {
    const parts = [varint(REQUEST_METHOD * 8), varint(method)];
    if (request) parts.push(bytesField(request, body));
    port.onmessage({ data: bytesField(STREAM_MESSAGE, Buffer.concat(parts)) });
    const results = fields(Buffer.concat(replies.splice(0)), STREAM_MESSAGE)
      .flatMap((reply) => fields(reply, response));
    const error = Buffer.concat(results.flatMap((result) => fields(result, RESULT.error)));
    if (error.length > 0) throw new Failure(error.toString());
    return results;
  }

  return {
    load(trace) {
      call(APPEND, trace, Refusal);
      call(FINALIZE);
    },
    reset() {
      call(RESET, Buffer.alloc(0));
    },
    /** One object for each row. Integers are BigInts. */
    query(sql) {
      const results = call(QUERY, bytesField(QUERY_SQL, Buffer.from(sql)), Error);
      const all = (id) => results.flatMap((result) => fields(result, id));
      const names = all(RESULT.columns).map(String);
      const values = all(RESULT.batch).flatMap((batch) => [...cells(batch)]);
      const rows = [];
      for (let at = 0; at < values.length; at += names.length) {
        rows.push(Object.fromEntries(names.map((name, column) => [name, values[at + column]])));
      }
      return rows;
    },
  };
}

module.exports = { Refusal, startEngine };
