// The verdict on a trace, or the reason why there is none.
import { element } from './elements.js';
import { counted, sentence, size, visibleName } from './wording.js';

/** @import { FileReport } from './types.js' */
/** @typedef {{tone: 'clean' | 'warning' | 'error' | 'refused', title: string, text: string}} Verdict */

const SIGNS = { clean: '✓', warning: '!', error: '✕', refused: '–' };

/** @type {Record<string, string>} */
const FORMAT_TITLES = {
  apitrace: 'That is an apitrace trace',
  buffer: 'That is a provider’s buffer image',
  fifo: 'That is a FIFO transcript',
};

/** @param {FileReport} report @returns {Verdict} */
export function verdictOn(report) {
  const { format, failure, errors, warnings } = report;
  if (format !== 'fxt') {
    const title = FORMAT_TITLES[format] ?? (failure ? 'The file cannot be checked' : 'Not an FXT trace');
    return { tone: 'refused', title, text: sentence(failure ?? report.findings[0].message) };
  }
  const totals = `${counted(errors, 'error')} and ${counted(warnings, 'warning')} in ${counted(report.records, 'record')}.`;
  if (failure) {
    return { tone: 'refused', title: 'Not fully checked', text: `${sentence(failure)} Until then: ${totals}` };
  }
  if (errors > 0) {
    return { tone: 'error', title: 'The trace has errors', text: totals };
  }
  return warnings > 0
    ? { tone: 'warning', title: 'Valid, with warnings', text: totals }
    : { tone: 'clean', title: 'The trace is clean', text: totals };
}

/** @param {Verdict} verdict @param {File} [file] */
export function verdictView({ tone, title, text }, file) {
  const name = file && element('bdi', { id: 'file-name' }, visibleName(file.name));
  return element(
    'div',
    { id: 'verdict', class: tone },
    element('span', { class: 'sign', 'aria-hidden': 'true' }, SIGNS[tone]),
    element(
      'div',
      {},
      element('h2', { id: 'verdict-title', tabindex: -1, 'aria-describedby': 'verdict-text' }, title),
      element('p', { id: 'verdict-text' }, text),
      file && element('p', { class: 'quiet' }, name, ` · ${size(file.size)}`),
    ),
  );
}
