// Takes a trace, has it checked, and lays out the result.
import { announce, button, byId, element } from './elements.js';
import { Excerpts } from './excerpts.js';
import { findingsView } from './findings.js';
import { perfettoBox, watchIntake } from './intake.js';
import { Cancelled, loadEngine, Runner } from './jobs.js';
import { progressView } from './progress.js';
import { recordsView } from './records.js';
import { recoveryView } from './recovery.js';
import { stripView } from './strip.js';
import { verdictOn, verdictView } from './verdict.js';
import { sentence, visibleName } from './wording.js';

/** @import { Report } from './types.js' */
/** @import { Verdict } from './verdict.js' */
/** @typedef {{file: File, excerpts: Excerpts, closeRecovery?: () => void}} Session */

// From this size the records are indexed as soon as the verdict is shown, and not at the first click.
const LARGE_BYTES = 1 << 20;

const runner = new Runner();
/** @type {Session | undefined} */
let session;

function endSession() {
  runner.cancel();
  session?.excerpts.close();
  session?.closeRecovery?.();
  session = undefined;
}

/** @param {'checking' | 'done'} state @param {...Node} parts */
function show(state, ...parts) {
  byId('result').replaceChildren(...parts);
  document.body.dataset.state = state;
}

/** @param {Verdict} verdict @param {...Node} parts */
function conclude(verdict, ...parts) {
  show('done', ...parts);
  if (document.activeElement === perfettoBox) {
    announce(`${verdict.title}. ${verdict.text}`);
  } else {
    announce('');
    byId('verdict-title').focus();
  }
}

/** @param {string} title @param {string} text @param {File} [file] @param {...Node} actions */
function showRefusal(title, text, file, ...actions) {
  /** @type {Verdict} */
  const verdict = { tone: 'refused', title, text };
  const heading = verdictView(verdict, file);
  heading.append(...actions);
  conclude(verdict, element('section', { class: 'card' }, heading));
}

/** @param {string} title @param {string} text */
function refuse(title, text) {
  endSession();
  showRefusal(title, text);
}

/** The strip and the records under it. @param {Excerpts} excerpts @param {Report} report */
function placesView(excerpts, report) {
  if (report.strip.length >= LARGE_BYTES) {
    excerpts.prepare();
  }
  const strip = stripView(report.strip, (offset) => records.show(offset));
  const records = recordsView(excerpts, report, strip.focus);
  return {
    nodes: [strip.node, records.node],
    /** @param {number} offset */
    goTo(offset) {
      strip.point(offset);
      records.show(offset);
      records.focus();
    },
  };
}

/** @param {Session} current @param {Report} report */
function showReport(current, report) {
  const { format, failure } = report.file;
  const verdict = verdictOn(report.file);
  const heading = verdictView(verdict, current.file);
  const card = element('section', { class: 'card' }, heading);
  // Recovery searches further for a first record than the check does.
  if (format === 'fxt' || (!failure && current.file.size > 0)) {
    const recovery = recoveryView(runner, current.file, report.file);
    current.closeRecovery = recovery.close;
    heading.append(recovery.start);
    card.append(recovery.node);
  }
  const places = format === 'fxt' && report.strip.length > 0 ? placesView(current.excerpts, report) : undefined;
  card.append(...(places?.nodes ?? []));
  conclude(verdict, card, findingsView(report, places?.goTo));
}

/** @param {File} file */
async function check(file) {
  endSession();
  const current = (session = { file, excerpts: new Excerpts(file) });
  const title = `Checking ${visibleName(file.name)}`;
  const progress = progressView(title, () => runner.cancel());
  show('checking', element('section', { class: 'card' }, progress.node));
  announce(`${title}. Escape cancels.`);
  try {
    const report = await runner.run({ job: 'check', file, perfetto: perfettoBox.checked }, progress.update);
    showReport(current, /** @type {Report} */ (report));
  } catch (error) {
    if (session !== current) {
      return;
    }
    if (error instanceof Cancelled) {
      const again = button('Check again', () => check(file));
      showRefusal('Cancelled', 'The trace was not checked to its end, so there is no verdict.', file, again);
    } else {
      showRefusal('The file cannot be checked', sentence(/** @type {Error} */ (error).message), file);
    }
  }
}

byId('not-started').remove();
watchIntake({ take: check, refuse });
perfettoBox.addEventListener('change', () => session && check(session.file));
addEventListener('keydown', ({ key }) => key === 'Escape' && runner.cancel());
loadEngine();
