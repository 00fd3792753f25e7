// Goes quickly to any place in a trace. A record means nothing without the definitions before it,
// and compressed bytes nothing without the decoder's state. So the trace is read once, and copies
// of the engine's memory are kept along the way.
import { Engine } from './engine.js';

/** @import { Snapshot } from './engine.js' */
/** @import { TraceFile } from './trace_file.js' */
/** @import { Excerpt } from '../types.js' */
/** @typedef {{offset: number, snapshot: Snapshot}} Checkpoint */

const FIRST_SPACING = 4 << 20;
const MOST_KEPT_BYTES = 256 << 20;
// A step reads less than this, and usually passes more records than an excerpt shows.
const FIRST_REACH = 256 << 10;
const BUSY_MS = 30;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {Engine} engine */
const offsetOf = (engine) => Number(engine.exports.web_records_position());

export class RecordIndex {
  #module;
  #file;
  /** In the order of their offsets; the first is the start. @type {Checkpoint[]} */
  #checkpoints;
  /** Just before the latest excerpt, since the next is usually close by. @type {Checkpoint} */
  #recent;
  #spacing = FIRST_SPACING;
  #reached = 0;

  /** @param {WebAssembly.Module} module @param {TraceFile} file */
  constructor(module, file) {
    this.#module = module;
    this.#file = file;
    const engine = new Engine(module, file);
    if (!engine.exports.web_records_open()) {
      throw new Error('out of memory');
    }
    this.#recent = { offset: 0, snapshot: engine.snapshot() };
    this.#checkpoints = [this.#recent];
    // An excerpt that needs the rest meets the same failure, and reports it.
    this.#build(engine)
      .catch(() => {})
      .finally(() => (this.#reached = Infinity));
  }

  /** @param {Engine} engine */
  async #build(engine) {
    let next = this.#spacing;
    let pauseAt = performance.now() + BUSY_MS;
    while (engine.exports.web_records_step()) {
      this.#reached = offsetOf(engine);
      if (this.#reached >= next) {
        this.#keep({ offset: this.#reached, snapshot: engine.snapshot() });
        next = this.#reached + this.#spacing;
      }
      if (performance.now() >= pauseAt) {
        await sleep(0);
        pauseAt = performance.now() + BUSY_MS;
      }
    }
  }

  /** @param {Checkpoint} checkpoint */
  #keep(checkpoint) {
    this.#checkpoints.push(checkpoint);
    while (this.#checkpoints.reduce((sum, { snapshot }) => sum + snapshot.memory.length, 0) > MOST_KEPT_BYTES) {
      this.#checkpoints = this.#checkpoints.filter((_, i) => i % 2 === 0);
      this.#spacing *= 2;
    }
  }

  /**
   * A snapshot from about this offset: it may be one step further.
   * @param {number} offset
   */
  #snapshotNear(offset) {
    const start = [...this.#checkpoints, this.#recent]
      .filter((checkpoint) => checkpoint.offset <= offset)
      .reduce((best, checkpoint) => (checkpoint.offset > best.offset ? checkpoint : best));
    const engine = new Engine(this.#module, this.#file, start.snapshot);
    while (offsetOf(engine) < offset && engine.exports.web_records_step());
    this.#recent = { offset: offsetOf(engine), snapshot: engine.snapshot() };
    return this.#recent.snapshot;
  }

  /**
   * @param {Snapshot} snapshot
   * @param {'web_records_find' | 'web_records_list'} task
   * @param {number} offset @param {number} count
   */
  #perform(snapshot, task, offset, count) {
    const engine = new Engine(this.#module, this.#file, snapshot);
    engine.exports[task](BigInt(offset), count);
    while (engine.exports.web_records_step());
    engine.exports.web_records_answer();
    return engine.answer();
  }

  /**
   * `count` records, of which `before` start before the offset.
   * @param {{offset: number, before: number, count: number}} request
   * @param {(done: number) => void} onWait Called while the first reading has not come that far.
   * @returns {Promise<Excerpt>}
   */
  async excerpt({ offset, before, count }, onWait) {
    while (this.#reached < offset) {
      onWait(this.#reached);
      await sleep(BUSY_MS);
    }
    // Damage or a large record may lie in between, so the search goes further back until it has enough.
    for (let reach = FIRST_REACH; ; reach *= 8) {
      const snapshot = this.#snapshotNear(Math.max(0, offset - reach));
      const found = this.#perform(snapshot, 'web_records_find', offset, before);
      if (found.count === before || reach >= offset) {
        const listed = this.#perform(snapshot, 'web_records_list', found.first, count);
        return { ...listed, earlier: found.count === before && found.first > 0 };
      }
    }
  }
}
