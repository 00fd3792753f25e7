// The records around a place, in the words of `fxttool dump --text`.
import { announce, button, element } from './elements.js';
import { Cancelled } from './jobs.js';
import { counted, sentence, size } from './wording.js';

/** @import { Excerpts } from './excerpts.js' */
/** @import { Excerpt, RecordLine, Report } from './types.js' */
/** @typedef {{offset: number, size: number, record?: RecordLine}} Row Without a record, it is damage. */

const SHOWN = 12;
const BEFORE = 5;

/** @param {Excerpt} excerpt @param {number} length */
function rowsOf({ records, earlier, more, failure }, length) {
  /** @type {Row[]} */
  const rows = [];
  let end = earlier ? records[0].offset : 0;
  /** @param {number} offset */
  const skipTo = (offset) => offset > end && rows.push({ offset: end, size: offset - end });
  for (const record of records) {
    skipTo(record.offset);
    rows.push({ offset: record.offset, size: record.size, record });
    end = record.offset + record.size;
  }
  if (!more && !failure) {
    skipTo(length);
  }
  return rows;
}

/** @param {Row} row @param {Report} report */
function badges({ offset, record }, { file, strip }) {
  const broken = new Set([
    ...(record?.rules ?? []),
    ...file.findings.filter((finding) => finding.record === offset).map(({ rule }) => rule),
    ...strip.marks.filter((mark) => mark.offset === offset).map(({ rule }) => rule),
  ]);
  return [...broken].flatMap((rule) => {
    const finding = file.findings.find((listed) => listed.rule === rule);
    return finding ? [' ', element('span', { class: `badge ${finding.severity}` }, rule)] : [];
  });
}

/** @param {Row} row @param {boolean} isChosen @param {Report} report */
function rowView(row, isChosen, report) {
  const { record } = row;
  const [, seconds = '', type, rest] = record?.line.match(/^ *\d+ +([\d.]+ +)?(\S*)(.*)/) ?? [];
  const text = record
    ? element('span', { class: 'line' }, element('b', {}, type), rest, record.is_cut && '…')
    : `${counted(row.size, 'byte')} without a record`;
  return element(
    'tr',
    { class: record ? 'record' : 'gap', 'aria-current': `${isChosen}` },
    element('th', { scope: 'row' }, `${row.offset}`),
    element('td', {}, seconds.trim()),
    element('td', {}, text, ...badges(row, report)),
  );
}

/** @param {Excerpts} excerpts @param {Report} report @param {() => void} onClose */
export function recordsView(excerpts, report, onClose) {
  const title = element('h3', { tabindex: -1 });
  const status = element('p', { class: 'quiet' });
  const body = element('tbody');
  const columns = ['Byte', 'Seconds', 'Record'].map((name) => element('th', { scope: 'col' }, name));
  const earlier = button('Earlier', () => shown?.earlier && load(shown.records[0].offset, SHOWN - 1));
  const later = button('Later', () => shown?.more && load(shown.records[shown.records.length - 1].offset + 1, 1));
  const close = button('Close', () => {
    node.hidden = true;
    onClose();
  });
  const node = element(
    'section',
    { id: 'records', hidden: '' },
    element('div', { class: 'heading' }, title, status, element('p', { class: 'actions' }, earlier, later, close)),
    element('table', {}, element('thead', {}, element('tr', {}, ...columns)), body),
  );
  /** @type {Excerpt | undefined} */
  let shown;
  let chosen = 0;

  /** @param {Excerpt} excerpt */
  function draw(excerpt) {
    shown = excerpt;
    const rows = rowsOf(excerpt, report.strip.length);
    body.replaceChildren(...rows.map((row) => rowView(row, row.offset <= chosen && chosen < row.offset + row.size, report)));
    // A button that is truly disabled would lose the focus.
    earlier.setAttribute('aria-disabled', `${!excerpt.earlier}`);
    later.setAttribute('aria-disabled', `${!excerpt.more}`);
    status.textContent = excerpt.failure ? sentence(excerpt.failure) : '';
    announce(`${counted(excerpt.records.length, 'record')} from byte ${rows[0]?.offset ?? 0}. ${status.textContent}`);
  }

  /** @param {number} offset @param {number} before */
  async function load(offset, before) {
    node.setAttribute('aria-busy', 'true');
    try {
      const excerpt = await excerpts.get({ offset, before, count: SHOWN, length: report.strip.length }, ({ done, total }) => {
        status.textContent = `Reading: ${size(done)} of ${size(total)}`;
      });
      if (!excerpt) {
        return;
      }
      draw(excerpt);
    } catch (error) {
      if (!(error instanceof Cancelled)) {
        body.replaceChildren();
        status.textContent = sentence(/** @type {Error} */ (error).message);
        announce(status.textContent);
      }
    }
    node.setAttribute('aria-busy', 'false');
  }

  return {
    node,
    focus: () => title.focus(),
    /** @param {number} offset */
    show(offset) {
      chosen = offset;
      title.textContent = `Records around byte ${offset}`;
      node.hidden = false;
      return load(offset + 1, BEFORE + 1);
    },
  };
}
