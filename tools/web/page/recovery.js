// "Recover": the repaired trace, what it took, and the ways to take it away.
import { announce, button, element } from './elements.js';
import { Cancelled } from './jobs.js';
import { openInPerfetto } from './perfetto.js';
import { progressView } from './progress.js';
import { counted, number, recoveredName, sentence, size } from './wording.js';

/** @import { Runner } from './jobs.js' */
/** @import { FileReport, Recovery } from './types.js' */

/** @param {Recovery} recovery */
function summary(recovery) {
  const kept = `${counted(recovery.records, 'record')} kept`;
  if (recovery.change_count === 0) {
    return `${kept}; there was nothing to change.`;
  }
  const suspect = recovery.suspect_records
    ? ` ${counted(recovery.suspect_records, 'record')} came from damaged compression, and may be wrong.`
    : '';
  const parts = [
    `${kept}, ${counted(recovery.dropped_bytes, 'byte')} dropped`,
    recovery.repairs > 0 && counted(recovery.repairs, 'repair'),
    recovery.additions > 0 && counted(recovery.additions, 'addition'),
  ];
  return `${parts.filter(Boolean).join(', ')}.${suspect}`;
}

/** @param {Recovery} recovery */
function changesView({ changes, change_count: count }) {
  const items = changes.map(({ kind, cause, offset, length, message }) => {
    const place = length > 0 ? `bytes ${offset}–${offset + length - 1}` : `byte ${offset}`;
    return element(
      'li',
      {},
      element('span', { class: 'offset' }, place),
      ' ',
      element('span', { class: 'change' }, element('b', {}, `${kind}:`), ` ${message.replace(/^added /, '')} `, element('code', {}, cause)),
    );
  });
  const unlisted = count - changes.length;
  return element(
    'ul',
    { class: 'changes', tabindex: 0, 'aria-label': 'Changes' },
    ...items,
    unlisted > 0 && element('li', { class: 'quiet' }, `${number(unlisted)} more; fxttool recover lists them all.`),
  );
}

/** @param {Blob} trace @param {string} name @param {string} address */
function actionsView(trace, name, address) {
  const status = element('span', { id: 'perfetto-status', class: 'quiet', role: 'status' }, 'Perfetto opens at ui.perfetto.dev, in a new tab.');
  async function handOver() {
    status.textContent = 'Waiting for Perfetto to load.';
    try {
      await openInPerfetto(trace, name);
      status.textContent = 'Perfetto has the trace. It may ask whether to trust this page.';
    } catch (error) {
      status.textContent = `${sentence(/** @type {Error} */ (error).message)} You can also download the trace, and open it there.`;
    }
  }
  return element(
    'p',
    { class: 'actions' },
    element('a', { id: 'download', class: 'button primary', href: address, download: name }, `Download (${size(trace.size)})`),
    button('Open in Perfetto', handOver),
    status,
  );
}

/** @param {Runner} runner @param {File} file @param {FileReport} report */
export function recoveryView(runner, file, { format, errors, failure, counts }) {
  const label = format !== 'fxt' ? 'Search it for records' : errors > 0 || failure ? 'Recover' : 'Save, or open in Perfetto';
  const start = button(label, recover, { id: 'recover', class: label === 'Recover' ? 'primary' : '' });
  const node = element('section', { id: 'recovery', hidden: '' });
  const caveat =
    Object.keys(counts).some((rule) => rule.startsWith('perfetto-')) &&
    element('p', { class: 'caveat quiet' }, 'Only faults of the format are repaired. For the findings about Perfetto, see their fixes below.');
  let address = '';

  /** @param {string} title @param {string} text @param {...(Node | false)} rest */
  function conclude(title, text, ...rest) {
    const heading = element('h3', { tabindex: -1, 'aria-describedby': 'recovery-text' }, title);
    node.replaceChildren(heading, element('p', { id: 'recovery-text' }, text), ...rest.filter((part) => part !== false));
    heading.focus();
  }

  async function recover() {
    const progress = progressView('Writing the new trace', () => runner.cancel());
    node.replaceChildren(progress.node);
    node.hidden = false;
    start.hidden = true;
    progress.cancel.focus();
    try {
      const recovery = /** @type {Recovery} */ (await runner.run({ job: 'recover', file }, progress.update));
      address = URL.createObjectURL(recovery.trace);
      const actions = actionsView(recovery.trace, recoveredName(file.name), address);
      const isChanged = recovery.change_count > 0;
      conclude(isChanged ? 'Recovered' : 'Ready', summary(recovery), caveat, isChanged && changesView(recovery), actions);
    } catch (error) {
      if (!(error instanceof Cancelled)) {
        conclude('Nothing was recovered', sentence(/** @type {Error} */ (error).message));
      } else if (node.isConnected) {
        node.hidden = true;
        start.hidden = false;
        start.focus();
        announce('Recovery was cancelled.');
      }
    }
  }

  return { start, node, close: () => URL.revokeObjectURL(address) };
}
