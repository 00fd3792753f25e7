// The user's file, read a block at a time.

// A read costs the browser about as much as 2 MiB of its bytes do, so blocks grow while they follow one another.
const FIRST_BLOCK_BYTES = 2 << 20;
const MOST_BLOCK_BYTES = 32 << 20;

export class TraceFile {
  #file;
  #reader = new FileReaderSync();
  #block = new Uint8Array();
  #blockStart = 0;

  /** @param {File} file */
  constructor(file) {
    this.#file = file;
    this.size = file.size;
  }

  /**
   * At most `length` bytes, and none only at the end.
   * @param {number} offset
   * @param {number} length
   */
  read(offset, length) {
    const blockEnd = this.#blockStart + this.#block.length;
    if (offset < this.size && (offset < this.#blockStart || offset >= blockEnd)) {
      const doubled = offset === blockEnd ? 2 * this.#block.length : 0;
      this.#load(offset, Math.min(MOST_BLOCK_BYTES, Math.max(FIRST_BLOCK_BYTES, doubled)));
    }
    const start = offset - this.#blockStart;
    return this.#block.subarray(start, start + length);
  }

  /** @param {number} start @param {number} length */
  #load(start, length) {
    try {
      this.#block = new Uint8Array(this.#reader.readAsArrayBuffer(this.#file.slice(start, start + length)));
      this.#blockStart = start;
    } catch (cause) {
      throw new Error('the file cannot be read; if it has changed or moved, choose it again', { cause });
    }
  }
}
