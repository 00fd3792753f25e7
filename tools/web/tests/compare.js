// Holds what the page shows against the native programs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { FXTLINT, FXTTOOL, run, scratch } from './traces.js';

const LISTED_PER_RULE = '10';
const LISTED_CHANGES = 100;

const json = (program, words) => JSON.parse(run(program, words).stdout);
const rules = json(FXTLINT, ['--list-rules', '--format', 'json']).rules;
const grouped = (value) => value.toLocaleString('en');
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

export function lint(path, flags = []) {
  return json(FXTLINT, ['--format', 'json', '--max-per-rule', LISTED_PER_RULE, ...flags, path]).files[0];
}

function expectedWord(word, shown) {
  const isBytes = word.label === 'stream';
  const binary = (value) => {
    const bytes = BigInt(value).toString(2).padStart(64, '0').match(/.{8}/g);
    return (isBytes ? bytes.reverse() : bytes).join('');
  };
  const fields = word.fields.map(({ label, low, high, value }) => [
    label,
    `bits ${low === high ? low : `${high}–${low}`}`,
    `${BigInt(value)}`,
  ]);
  return { value: word.value, bits: binary(word.value), marked: binary(word.bad_bits), fields: isBytes ? shown?.fields : fields.reverse() };
}

function expectedRules(report, shown) {
  const entries = Object.entries(report.counts).map(([id, count]) => {
    const { summary, check, harm, fix } = rules.find(({ rule }) => rule === id);
    const explanation = [summary, check, harm, fix].map((text) => text.replaceAll('`', ''));
    const own = report.findings.filter(({ rule }) => rule === id);
    const findings = own.map(({ offset, record, message, subject, expected, found, hint, word }, i) => ({
      ...{ offset, message, subject, expected, found, hint },
      record: shown.strip ? record : undefined,
      word: word && expectedWord(word, shown.rules[id]?.findings[i]?.word),
    }));
    return [id, { severity: own[0].severity, count, explanation, findings }];
  });
  return Object.fromEntries(entries);
}

export function assertSameFindings(shown, report) {
  assert.deepEqual(shown.rules, expectedRules(report, shown));
  if (report.format !== 'fxt') {
    assert.equal(shown.title, 'Not an FXT trace');
    return;
  }
  const { errors, warnings, records } = report;
  assert.equal(shown.title, errors ? 'The trace has errors' : warnings ? 'Valid, with warnings' : 'The trace is clean');
  assert.equal(shown.text, `${counted(errors, 'error')} and ${counted(warnings, 'warning')} in ${counted(records, 'record')}.`);
  if (records > 0) {
    const total = (marks) => marks.reduce((sum, { count }) => sum + count, 0);
    assert.deepEqual([total(shown.strip.errors), total(shown.strip.warnings)], [errors, warnings], 'the strip has them all');
  }
}

/** Drops the file, and compares the findings. */
export async function assertChecksAlike(visit, path, flags = []) {
  await visit.setPerfetto(flags.includes('perfetto'));
  const shown = await visit.drop(path);
  assertSameFindings(shown, lint(path, flags));
  return shown;
}

/** Recovers the trace that the page has, which is this file, and compares the download and the report. */
export async function assertRecoversAlike(visit, path) {
  const output = scratch('recovered.fxt');
  const report = json(FXTTOOL, ['recover', '--format', 'json', path, '-o', output]);
  const shown = await visit.recover();
  assert.equal(shown.hasTrace, report.status !== 2);
  if (!shown.hasTrace) {
    assert.equal(shown.text, 'No FXT record was found.');
    return;
  }
  assert.ok((await visit.download()).read().equals(readFileSync(output)), 'the download has the bytes of fxttool recover');
  const changes = report.changes.slice(0, LISTED_CHANGES).map(({ kind, cause, offset, length, message }) => {
    const place = length ? `bytes ${offset}–${offset + length - 1}` : `byte ${offset}`;
    return `${place} ${kind}: ${message.replace(/^added /, '')} ${cause}`;
  });
  if (report.changes.length > LISTED_CHANGES) {
    changes.push(`${grouped(report.changes.length - LISTED_CHANGES)} more; fxttool recover lists them all.`);
  }
  assert.deepEqual(shown.changes, changes);
  const stated = (pattern) => Number(shown.text.replaceAll(',', '').match(pattern)?.[1] ?? 0);
  assert.deepEqual(
    [/(\d+) records? kept/, /(\d+) bytes? dropped/, /(\d+) repair/, /(\d+) addition/, /(\d+) records? came from/].map(stated),
    [report.records, report.dropped_bytes, report.repairs, report.additions, report.suspect_records ?? 0],
  );
  assert.equal(shown.text.includes('nothing to change'), changes.length === 0);
}

/** The text of `fxttool dump --text`. */
export const dump = (path) => `\n${run(FXTTOOL, ['dump', '--text', path]).stdout}`;

/** The rows are lines that follow one another in the dump, and one of them is the chosen place. */
export function assertRecordsAlike(rows, dumped) {
  const lines = rows
    .filter(({ isGap }) => !isGap)
    .map(({ offset, seconds, text }) => `\n${`${offset}`.padStart(10)} ${seconds.padStart(16)}  ${text}`);
  assert.ok(lines.length > 0 && dumped.includes(`${lines.join('')}\n`), `the dump lacks:${lines.join('')}`);
  assert.equal(rows.filter(({ isChosen }) => isChosen).length, 1);
}
