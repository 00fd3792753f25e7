// Runs jobs in a worker, one at a time, and stops them.

/** @import { Progress, Reply, Request } from './types.js' */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @param {string} path Relative to the page. */
export async function fetchOwn(path) {
  const response = await fetch(path).catch(() => undefined);
  if (!response?.ok) {
    throw new Error(`this page’s server did not send ${path}`);
  }
  return response.arrayBuffer();
}

// Not compiled as it streams in, since that needs a server that knows the file's type.
export function loadEngine() {
  if (!compiled) {
    compiled = fetchOwn('engine.wasm').then((bytes) => WebAssembly.compile(bytes));
    compiled.catch(() => (compiled = undefined));
  }
  return compiled;
}

// A worker that starts from a blob inherits the page's Content-Security-Policy. One from a file has
// only what its server sends.
const workerAddress = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL('worker/main.js', import.meta.url))};`], { type: 'text/javascript' }),
);

export class Cancelled extends Error {}

export class Runner {
  /** @type {Worker | undefined} */
  #worker;
  /** Of the job that is under way. @type {((error: Error) => void) | undefined} */
  #reject;

  /**
   * Cancels any earlier job. Rejects with Cancelled, or with an error whose message is for the user.
   * @param {Request} request
   * @param {(progress: Progress) => void} [onProgress]
   * @returns {Promise<unknown>}
   */
  run(request, onProgress) {
    this.cancel();
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      const worker = (this.#worker ??= new Worker(workerAddress, { type: 'module' }));
      /** @param {Error} error */
      const fail = (error) => worker === this.#worker && this.#end(error);
      worker.onerror = () => fail(new Error('the worker could not start: this page’s server is out of reach, or the browser is too old'));
      worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
        if ('progress' in data) {
          onProgress?.(data.progress);
        } else if ('failure' in data) {
          fail(new Error(data.failure));
        } else {
          this.#reject = undefined;
          resolve(data.answer);
          if (data.isSpent) {
            this.close();
          }
        }
      };
      loadEngine()
        .then((module) => worker.postMessage({ module, request }))
        .catch(fail);
    });
  }

  /** An idle worker stays, for the next job. */
  cancel() {
    if (this.#reject) {
      this.close();
    }
  }

  close() {
    this.#end(new Cancelled());
  }

  /** @param {Error} error */
  #end(error) {
    if (this.#worker) {
      this.#worker.onmessage = null;
      this.#worker.terminate();
    }
    this.#reject?.(error);
    this.#worker = this.#reject = undefined;
  }
}
