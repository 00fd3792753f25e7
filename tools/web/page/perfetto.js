// Opens a trace in Perfetto's viewer, through the postMessage link that it documents.

const ORIGIN = 'https://ui.perfetto.dev';
const PING_MS = 100;
const PATIENCE_MS = 30_000;

/** Perfetto answers once it has loaded, and loses what is sent before. @param {Window} viewer */
function waitForPong(viewer) {
  const waiting = new AbortController();
  const deadline = performance.now() + PATIENCE_MS;
  return new Promise((resolve, reject) => {
    addEventListener(
      'message',
      ({ source, origin, data }) => source === viewer && origin === ORIGIN && data === 'PONG' && resolve(undefined),
      { signal: waiting.signal },
    );
    const pings = setInterval(() => {
      if (viewer.closed) {
        reject(new Error('Perfetto’s window was closed before it answered'));
      } else if (performance.now() > deadline) {
        reject(new Error(`Perfetto did not answer in ${PATIENCE_MS / 1000} seconds`));
      } else {
        viewer.postMessage('PING', ORIGIN);
      }
    }, PING_MS);
    waiting.signal.addEventListener('abort', () => clearInterval(pings));
  }).finally(() => waiting.abort());
}

/**
 * Call it straight from a click, or the browser blocks the window.
 * @param {Blob} trace @param {string} name
 */
export async function openInPerfetto(trace, name) {
  const viewer = open(ORIGIN);
  if (!viewer) {
    throw new Error('the browser blocked Perfetto’s window; allow pop-ups for this page');
  }
  await waitForPong(viewer);
  const buffer = await trace.arrayBuffer().catch(() => {
    throw new Error('the trace is too large to hand over');
  });
  viewer.postMessage({ perfetto: { buffer, title: name, fileName: name } }, ORIGIN, [buffer]);
}
