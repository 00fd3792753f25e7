// Goes quickly to any place in a trace. A record means nothing without the definitions before it,
// and compressed bytes nothing without the decoder's state. So the trace is read once, and copies
// of the engine's memory are kept along the way.
import { Engine } from './engine.js';

/** @import { Snapshot } from './engine.js' */
/** @import { TraceFile } from './trace_file.js' */
/** @import { Excerpt, RecordLine } from '../types.js' */
/** @typedef {{position: number, count: number, frontier: number}} Place As in engine.h. */
/** @typedef {Place & {snapshot: Snapshot}} Checkpoint */

const FIRST_SPACING = 4 << 20;
const MOST_KEPT_BYTES = 256 << 20;
// A step usually reads less than this, and passes more records than an excerpt shows.
const NEARBY_BYTES = 256 << 10;
const BUSY_MS = 30;
const PAST_THE_END = { position: Infinity, count: Infinity, frontier: Infinity };

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {Engine} engine @returns {Place} */
const placeOf = ({ exports }) => ({
  position: Number(exports.web_records_position()),
  count: Number(exports.web_records_count()),
  frontier: Number(exports.web_records_frontier()),
});

/** @param {Engine} engine @returns {Checkpoint} */
const checkpointOf = (engine) => ({ ...placeOf(engine), snapshot: engine.snapshot() });

export class RecordIndex {
  #module;
  #file;
  /** In the order of their positions; the first is the start. @type {Checkpoint[]} */
  #checkpoints;
  /** Just before the latest excerpt, since the next is usually close by. @type {Checkpoint} */
  #recent;
  #spacing = FIRST_SPACING;
  /** How far the first reading has come. @type {Place} */
  #reached;

  /** @param {WebAssembly.Module} module @param {TraceFile} file */
  constructor(module, file) {
    this.#module = module;
    this.#file = file;
    const engine = new Engine(module, file);
    if (!engine.exports.web_records_open()) {
      throw new Error('out of memory');
    }
    this.#reached = this.#recent = checkpointOf(engine);
    this.#checkpoints = [this.#recent];
    // An excerpt that needs the rest meets the same failure, and reports it.
    this.#build(engine)
      .catch(() => {})
      .finally(() => (this.#reached = PAST_THE_END));
  }

  /** @param {Engine} engine */
  async #build(engine) {
    let next = this.#spacing;
    let pauseAt = performance.now() + BUSY_MS;
    while (engine.exports.web_records_step()) {
      this.#reached = placeOf(engine);
      if (this.#reached.position >= next) {
        this.#keep(checkpointOf(engine));
        next = this.#reached.position + this.#spacing;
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

  /** The furthest checkpoint of those that suit. @param {(place: Place) => boolean} suits */
  #furthest(suits) {
    return [...this.#checkpoints, this.#recent]
      .filter(suits)
      .reduce((best, checkpoint) => (checkpoint.position > best.position ? checkpoint : best));
  }

  /** @param {(place: Place) => boolean} suits */
  #resume(suits) {
    return new Engine(this.#module, this.#file, this.#furthest(suits).snapshot);
  }

  /** How many records start before the offset. @param {number} offset */
  #countBefore(offset) {
    const engine = this.#resume(({ frontier }) => frontier <= offset);
    while (placeOf(engine).position < offset - NEARBY_BYTES && engine.exports.web_records_step());
    this.#recent = checkpointOf(engine);
    const counter = this.#resume(({ frontier }) => frontier <= offset);
    counter.exports.web_records_stop_at(BigInt(offset));
    while (counter.exports.web_records_step());
    return placeOf(counter).count;
  }

  /**
   * The records with these numbers. It leaps over long damage, and over the inside of a large record.
   * @param {number} first @param {number} end
   * @returns {{records: RecordLine[], more: boolean, failure?: string}}
   */
  #list(first, end) {
    const engine = this.#resume(({ count }) => count <= first);
    engine.exports.web_records_list(BigInt(first), BigInt(end));
    let canLeap = false;
    while (!canLeap && engine.exports.web_records_step()) {
      const here = placeOf(engine);
      canLeap = this.#furthest(({ count }) => count <= here.count).position > here.position;
    }
    engine.exports.web_records_answer();
    const listed = engine.answer();
    if (!canLeap) {
      return listed;
    }
    const rest = this.#list(first + listed.records.length, end);
    return { ...rest, records: [...listed.records, ...rest.records] };
  }

  /**
   * `count` records, of which `before` start before the offset.
   * @param {{offset: number, before: number, count: number}} request
   * @param {(done: number) => void} onWait Called while the first reading has not come that far.
   * @returns {Promise<Excerpt>}
   */
  async excerpt({ offset, before, count }, onWait) {
    /** @param {(place: Place) => boolean} isFarEnough */
    const wait = async (isFarEnough) => {
      while (!isFarEnough(this.#reached)) {
        onWait(this.#reached.position);
        await sleep(BUSY_MS);
      }
    };
    await wait(({ frontier }) => frontier > offset);
    const first = Math.max(0, this.#countBefore(offset) - before);
    await wait((place) => place.count > first + count);
    return { ...this.#list(first, first + count), earlier: first > 0 };
  }
}
