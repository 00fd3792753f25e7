// The three ways to give a trace: drop it, choose it, or take an example.
import { byId } from './elements.js';
import { fetchOwn } from './jobs.js';
import { sentence } from './wording.js';

/**
 * @typedef {object} Receiver
 * @property {(file: File) => void} take
 * @property {(title: string, reason: string) => void} refuse
 */

export const perfettoBox = /** @type {HTMLInputElement} */ (byId('perfetto'));

// An example takes a while to load, and must not replace what the user has given since.
let turn = 0;

/** @param {DataTransfer} transfer @param {Receiver} receiver */
function takeDrop(transfer, receiver) {
  const items = [...transfer.items].filter((item) => item.kind === 'file');
  if (items.length > 1) {
    receiver.refuse(
      'One trace at a time',
      `${items.length} files were dropped, and none was checked. Drop one of them, or give them all to the fxtlint program.`,
    );
  } else if (items[0]?.webkitGetAsEntry()?.isDirectory) {
    receiver.refuse(
      'That is a folder',
      'Drop one FXT file. The fxtlint program checks folders of traces, and CTF traces, which are folders.',
    );
  } else if (transfer.files.length === 1) {
    receiver.take(transfer.files[0]);
  }
}

/** @param {Receiver} receiver */
function watchDrops(receiver) {
  /** @param {DragEvent} event */
  const hasFiles = (event) => event.dataTransfer?.types.includes('Files');
  addEventListener('dragover', (event) => {
    if (hasFiles(event)) {
      event.preventDefault();
      document.body.classList.add('dragging');
    }
  });
  addEventListener('dragleave', () => document.body.classList.remove('dragging'));
  addEventListener('drop', (event) => {
    document.body.classList.remove('dragging');
    if (event.dataTransfer && hasFiles(event)) {
      event.preventDefault();
      turn++;
      takeDrop(event.dataTransfer, receiver);
    }
  });
}

/** @param {Receiver} receiver */
function watchChooser(receiver) {
  const input = /** @type {HTMLInputElement} */ (byId('file'));
  byId('choose').addEventListener('click', () => input.click());
  input.addEventListener('change', () => {
    const file = input.files?.[0];
    // So that choosing the same file again, once it is written anew, is a change too.
    input.value = '';
    if (file) {
      turn++;
      receiver.take(file);
    }
  });
}

/** @param {Receiver} receiver */
function watchExamples(receiver) {
  for (const example of document.querySelectorAll('[data-example]')) {
    example.addEventListener('click', async () => {
      const name = example.getAttribute('data-example') ?? '';
      const ownTurn = ++turn;
      const loaded = await fetchOwn(`examples/${name}`).catch((/** @type {Error} */ error) => error);
      if (ownTurn !== turn) {
        return;
      }
      if (loaded instanceof Error) {
        receiver.refuse('The example is missing', sentence(loaded.message));
      } else {
        perfettoBox.checked ||= example.hasAttribute('data-perfetto');
        receiver.take(new File([loaded], name));
      }
    });
  }
}

/** @param {Receiver} receiver */
export function watchIntake(receiver) {
  watchDrops(receiver);
  watchChooser(receiver);
  watchExamples(receiver);
}
