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
      const isRead = done >= total;
      if (isRead) {
        bar.removeAttribute('value');
      } else {
        bar.value = done / total;
      }
      const read = isRead ? `All ${size(total)} are read; still working` : `${size(done)} of ${size(total)}`;
      amount.textContent = `${read}${pass > 1 ? `, in pass ${pass}` : ''}`;
    },
  };
}
