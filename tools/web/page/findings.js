// The findings, grouped by rule.
import { button, element, terms } from './elements.js';
import { wordView } from './word.js';
import { number } from './wording.js';

/** @import { Finding, Report, Rule } from './types.js' */
/** @typedef {((offset: number) => void) | undefined} ShowRecords */

/** @param {Finding} finding @param {boolean} isOpen @param {ShowRecords} showRecords */
function findingView(finding, isOpen, showRecords) {
  const place = `byte ${finding.record}`;
  const record = element(
    'span',
    {},
    finding.subject && element('span', { class: 'subject' }, finding.subject),
    finding.subject && ' ',
    showRecords && button(`Show the records at ${place}`, () => showRecords(finding.record), { class: 'link' }),
  );
  return element(
    'details',
    isOpen ? { class: 'finding', open: '' } : { class: 'finding' },
    element(
      'summary',
      {},
      element('span', { class: 'offset' }, `byte ${finding.offset}`),
      ' ',
      element('span', { class: 'message' }, finding.message),
    ),
    finding.word && wordView(finding.word),
    terms([
      ['Record', record.textContent !== '' && record],
      ['Expected', finding.expected],
      ['Found', finding.found],
      ['Hint', finding.hint],
    ]),
  );
}

/** A rule's own text, which has code between backticks. @param {string} text */
const prose = (text) => element('span', {}, ...text.split('`').map((part, i) => (i % 2 ? element('code', {}, part) : part)));

/** @param {Rule} rule @param {Finding[]} findings @param {number} count @param {ShowRecords} showRecords */
function ruleView(rule, findings, count, showRecords) {
  const { severity } = findings[0];
  const unlisted = count - findings.length;
  return element(
    'section',
    { class: `rule card ${severity}` },
    element(
      'h3',
      {},
      element('span', { class: 'badge' }, severity),
      ' ',
      element('code', {}, rule.rule),
      ' ',
      element('span', { class: 'summary' }, prose(rule.summary)),
      ' ',
      element('span', { class: 'count' }, count === 1 ? 'once' : `${number(count)} times`),
    ),
    ...findings.map((finding, i) => findingView(finding, i === 0, showRecords)),
    unlisted > 0 && element('p', { class: 'unlisted quiet' }, `${number(unlisted)} more are not listed. The strip shows where they lie.`),
    element(
      'div',
      { class: 'explanation' },
      terms([
        ['The rule', prose(rule.check)],
        ['The harm', prose(rule.harm)],
        ['The fix', prose(rule.fix)],
      ]),
    ),
  );
}

/**
 * Errors come first, and otherwise the rules are in the order of their first findings.
 * @param {Report} report @param {ShowRecords} showRecords
 */
export function findingsView({ file, rules }, showRecords) {
  const groups = rules
    .map((rule) => ({ rule, findings: file.findings.filter((finding) => finding.rule === rule.rule) }))
    .filter(({ findings }) => findings.length > 0);
  /** @param {{findings: Finding[]}} group */
  const rank = ({ findings }) => Number(findings[0].severity !== 'error');
  groups.sort((a, b) => rank(a) - rank(b) || a.findings[0].offset - b.findings[0].offset);
  return element(
    'section',
    { id: 'findings' },
    groups.length > 0 && element('h2', { class: 'unseen' }, 'Findings'),
    ...groups.map(({ rule, findings }) => ruleView(rule, findings, file.counts[rule.rule], showRecords)),
  );
}
