// Asks a worker of its own for the records around a place.
import { Runner } from './jobs.js';

/** @import { Excerpt, Progress } from './types.js' */

export class Excerpts {
  #file;
  #runner = new Runner();
  /** @type {Promise<unknown> | undefined} */
  #indexing;
  /** Settles once the worker is free. @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #latest = 0;

  /** @param {File} file */
  constructor(file) {
    this.#file = file;
  }

  /** Starts the reading that makes later requests quick. */
  prepare() {
    if (!this.#indexing) {
      this.#indexing = this.#runner.run({ job: 'index', file: this.#file });
      this.#indexing.catch(() => (this.#indexing = undefined));
    }
    return this.#indexing;
  }

  /**
   * Gives undefined if a later request has taken this one's place.
   * @param {{offset: number, before: number, count: number, length: number}} range
   * @param {(progress: Progress) => void} onProgress
   * @returns {Promise<Excerpt | undefined>}
   */
  get(range, onProgress) {
    const ticket = ++this.#latest;
    const answer = this.#turn.then(async () => {
      if (ticket !== this.#latest) {
        return undefined;
      }
      await this.prepare();
      const excerpt = await this.#runner.run({ job: 'records', ...range }, onProgress);
      return ticket === this.#latest ? /** @type {Excerpt} */ (excerpt) : undefined;
    });
    // A failure ends the worker, and its index with it.
    this.#turn = answer.catch(() => (this.#indexing = undefined));
    return answer;
  }

  close() {
    this.#latest++;
    this.#runner.close();
  }
}
