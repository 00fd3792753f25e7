// One instance of the C code, and the few system calls (WASI) that it makes.

/** @import { TraceFile } from './trace_file.js' */

/**
 * As in engine.h.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {() => void} web_list_rules
 * @property {(forPerfetto: boolean) => void} web_check
 * @property {() => void} web_recover
 * @property {() => number} web_records_open
 * @property {() => number} web_records_step
 * @property {() => bigint} web_records_position
 * @property {() => bigint} web_records_count
 * @property {() => bigint} web_records_frontier
 * @property {(offset: bigint) => void} web_records_stop_at
 * @property {(first: bigint, end: bigint) => void} web_records_list
 * @property {() => void} web_records_answer
 */

/** @typedef {{memory: Uint8Array, position: number}} Snapshot */

const PAGE_BYTES = 65536;
const SUCCESS = 0;
const BAD_DESCRIPTOR = 8;
const NOT_SUPPORTED = 58;
const REGULAR_FILE = 4;
const RECOVERED_FD = 3;

export class Engine {
  /** Called after each read of the trace. @type {(pass: number, done: number) => void} */
  onRead = () => {};
  /** The bytes are valid until it returns. @type {(bytes: Uint8Array) => void} */
  onRecovered = () => {};

  #file;
  #position = 0;
  #pass = 1;
  #decoder = new TextDecoder();
  #output = '';

  /**
   * @param {WebAssembly.Module} module
   * @param {TraceFile} file
   * @param {Snapshot} [snapshot] To go on from.
   */
  constructor(module, file, snapshot) {
    this.#file = file;
    const known = this.#systemCalls();
    const calls = WebAssembly.Module.imports(module).map(({ name }) => [name, known[name] ?? (() => NOT_SUPPORTED)]);
    const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: Object.fromEntries(calls) });
    this.exports = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
    const { memory } = this.exports;
    if (snapshot) {
      memory.grow((snapshot.memory.length - memory.buffer.byteLength) / PAGE_BYTES);
      new Uint8Array(memory.buffer).set(snapshot.memory);
      this.#position = snapshot.position;
    } else {
      this.exports._initialize();
    }
  }

  /** @returns {Snapshot} */
  snapshot() {
    return { memory: new Uint8Array(this.exports.memory.buffer).slice(), position: this.#position };
  }

  /** The JSON that the C code has written. */
  answer() {
    return JSON.parse(this.#output);
  }

  // An address past 2 GiB arrives as a negative number.
  /** @param {number} address @param {number} length */
  #bytesAt(address, length) {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, length);
  }

  /** @param {number} address */
  #viewAt(address) {
    return new DataView(this.exports.memory.buffer, address >>> 0);
  }

  /**
   * Hands each buffer of a read or a write to `move`, until it falls short, and stores the sum.
   * @param {number} list @param {number} count @param {number} result
   * @param {(buffer: Uint8Array) => number} move
   */
  #transfer(list, count, result, move) {
    const buffers = this.#viewAt(list);
    let total = 0;
    for (let i = 0, whole = true; i < count && whole; i++) {
      const buffer = this.#bytesAt(buffers.getUint32(8 * i, true), buffers.getUint32(8 * i + 4, true));
      const moved = move(buffer);
      total += moved;
      whole = moved === buffer.length;
    }
    this.#viewAt(result).setUint32(0, total, true);
    return SUCCESS;
  }

  /** @param {Uint8Array} buffer */
  #read(buffer) {
    const bytes = this.#file.read(this.#position, buffer.length);
    buffer.set(bytes);
    this.#position += bytes.length;
    this.onRead(this.#pass, this.#position);
    return bytes.length;
  }

  /** @param {number} fd @param {Uint8Array} buffer */
  #write(fd, buffer) {
    if (fd === RECOVERED_FD) {
      this.onRecovered(buffer);
    } else {
      this.#output += this.#decoder.decode(buffer, { stream: true });
    }
    return buffer.length;
  }

  /** @param {bigint} offset @param {number} whence @param {number} result */
  #seek(offset, whence, result) {
    const position = [0, this.#position, this.#file.size][whence] + Number(offset);
    this.#pass += position < this.#position ? 1 : 0;
    this.#position = position;
    this.#viewAt(result).setBigUint64(0, BigInt(position), true);
    return SUCCESS;
  }

  /** @returns {Record<string, (...values: any[]) => number>} */
  #systemCalls() {
    return {
      fd_read: (_fd, list, count, result) => this.#transfer(list, count, result, (buffer) => this.#read(buffer)),
      fd_write: (fd, list, count, result) => this.#transfer(list, count, result, (buffer) => this.#write(fd, buffer)),
      fd_seek: (_fd, offset, whence, result) => this.#seek(offset, whence, result),
      fd_tell: (_fd, result) => this.#seek(0n, 1, result),
      fd_filestat_get: (_fd, result) => {
        this.#bytesAt(result, 64).fill(0);
        this.#viewAt(result).setUint8(16, REGULAR_FILE);
        this.#viewAt(result).setBigUint64(32, BigInt(this.#file.size), true);
        return SUCCESS;
      },
      // The hash tables take their seed from the clock, and a trace must not be able to predict it.
      clock_time_get: (_clock, _precision, result) => {
        crypto.getRandomValues(this.#bytesAt(result, 8));
        return SUCCESS;
      },
      environ_sizes_get: (count, size) => {
        this.#bytesAt(count, 4).fill(0);
        this.#bytesAt(size, 4).fill(0);
        return SUCCESS;
      },
      // No folder is open to the module.
      fd_prestat_get: () => BAD_DESCRIPTOR,
    };
  }
}
