// The worker: does one job at a time, off the page's thread.
import { Engine } from './engine.js';
import { RecordIndex } from './record_index.js';
import { TraceFile } from './trace_file.js';

/** @import { Excerpt, Progress, Recovery, Reply, Report, Request, Rule } from '../types.js' */

const PROGRESS_MS = 100;
// Each part of a recovered trace goes to the browser, which may keep it on disk.
const PART_BYTES = 8 << 20;
// An idle worker keeps what its jobs have left behind, so after a larger job it asks to be ended.
const SMALL_JOB_BYTES = 16 << 20;

/** @type {Rule[] | undefined} */
let allRules;
/** @type {RecordIndex | undefined} */
let index;
let progressDue = 0;
let isSpent = false;

/** @param {Reply} reply */
const send = (reply) => postMessage(reply);

/** @param {Progress} progress */
function sendProgress(progress) {
  // After the last bytes there may be much to do, and no further report.
  if (performance.now() >= progressDue || progress.done === progress.total) {
    progressDue = performance.now() + PROGRESS_MS;
    send({ progress });
  }
}

/** @param {WebAssembly.Module} module @param {File} file */
function startEngine(module, file) {
  const engine = new Engine(module, new TraceFile(file));
  engine.onRead = (pass, done) => sendProgress({ pass, done, total: file.size });
  return engine;
}

/** @param {Engine} engine @param {...Blob} traces What it has read and written. */
function noteUse(engine, ...traces) {
  isSpent ||= traces.reduce((sum, { size }) => sum + size, engine.exports.memory.buffer.byteLength) > SMALL_JOB_BYTES;
}

/** @param {Engine} engine @returns {Rule[]} */
function listRules(engine) {
  engine.exports.web_list_rules();
  return engine.answer().rules;
}

/** @param {WebAssembly.Module} module @param {File} file @param {boolean} perfetto @returns {Report} */
function check(module, file, perfetto) {
  allRules ??= listRules(startEngine(module, file));
  const engine = startEngine(module, file);
  engine.exports.web_check(perfetto);
  noteUse(engine, file);
  const report = engine.answer();
  return { ...report, rules: allRules.filter(({ rule }) => rule in report.file.counts) };
}

/** @param {WebAssembly.Module} module @param {File} file @returns {Recovery} */
function recover(module, file) {
  /** @type {Blob[]} */
  const parts = [];
  const part = new Uint8Array(PART_BYTES);
  let used = 0;
  const engine = startEngine(module, file);
  engine.onRecovered = (bytes) => {
    for (let rest = bytes; rest.length > 0; ) {
      const piece = rest.subarray(0, PART_BYTES - used);
      part.set(piece, used);
      used = (used + piece.length) % PART_BYTES;
      rest = rest.subarray(piece.length);
      if (used === 0) {
        parts.push(new Blob([part]));
      }
    }
  };
  engine.exports.web_recover();
  const answer = engine.answer();
  if (answer.failure) {
    throw new Error(answer.failure);
  }
  const trace = new Blob([...parts, part.subarray(0, used)], { type: 'application/octet-stream' });
  try {
    // A blob for which there was no room fails only when it is read.
    new FileReaderSync().readAsArrayBuffer(trace.slice(-1));
  } catch (cause) {
    throw new Error('the browser has no room for the new trace; use fxttool recover', { cause });
  }
  noteUse(engine, file, trace);
  return { ...answer, trace };
}

/**
 * @param {WebAssembly.Module} module @param {Request} request
 * @returns {Report | Recovery | Promise<Excerpt> | undefined}
 */
function perform(module, request) {
  switch (request.job) {
    case 'check':
      return check(module, request.file, request.perfetto);
    case 'recover':
      return recover(module, request.file);
    case 'index':
      index = new RecordIndex(module, new TraceFile(request.file));
      return undefined;
    case 'records':
      return index?.excerpt(request, (done) => sendProgress({ pass: 1, done, total: request.length }));
  }
}

onmessage = async (/** @type {MessageEvent<{module: WebAssembly.Module, request: Request}>} */ { data }) => {
  try {
    send({ answer: await perform(data.module, data.request), isSpent });
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    // That is how an engine refuses a new instance, a larger memory or a copy of one.
    send({ failure: error instanceof RangeError ? `out of memory (${message})` : message });
  }
};
