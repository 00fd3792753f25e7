// A progress bar, with a button to cancel.
import { button, element } from './elements.js';
import { size } from './wording.js';

/** @import { Progress } from './types.js' */

/** @param {string} title @param {() => void} onCancel */
export function progressView(title, onCancel) {
  const bar = element('progress', { 'aria-label': title });
  const amount = element('p', { class: 'quiet' }, 'Starting');
  const cancel = button('Cancel', onCancel);
  return {
    node: element('div', { class: 'progress' }, element('p', { class: 'title' }, title), bar, cancel, amount),
    cancel,
    /** @param {Progress} progress */
    update({ pass, done, total }) {
      bar.value = total > 0 ? done / total : 0;
      amount.textContent = `${size(done)} of ${size(total)}${pass > 1 ? `, in pass ${pass}` : ''}`;
    },
  };
}
