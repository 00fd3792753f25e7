// The JSON that the engine writes (see ../engine/engine.h), and the messages of the worker.

/** @typedef {'error' | 'warning' | 'note'} Severity */

/**
 * @typedef {object} Rule
 * @property {string} rule
 * @property {string} summary
 * @property {string} check
 * @property {string} harm
 * @property {string} fix
 */

/**
 * @typedef {{label: string, low: number, high: number, value: string}} Field
 * @typedef {{label: string, value: string, bad_bits: string, fields: Field[]}} Word
 */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {Severity} severity
 * @property {number} record
 * @property {number} offset
 * @property {string} message
 * @property {string} [subject]
 * @property {string} [expected]
 * @property {string} [found]
 * @property {string} [hint]
 * @property {Word} [word]
 */

/**
 * @typedef {object} FileReport
 * @property {Finding[]} findings The first of each rule.
 * @property {Record<string, number>} counts All of each rule.
 * @property {string} format
 * @property {number} records
 * @property {number} errors
 * @property {number} warnings
 * @property {string} [failure]
 */

/**
 * @typedef {{offset: number, severity: Severity, rule: string, count: number}} Mark
 * @typedef {{length: number, damaged_bytes: number, damage: {start: number, end: number}[], marks: Mark[]}} Strip
 * @typedef {{file: FileReport, strip: Strip, rules: Rule[]}} Report
 */

/**
 * @typedef {object} Recovery
 * @property {{kind: string, cause: string, offset: number, length: number, message: string}[]} changes
 * @property {number} change_count
 * @property {number} records
 * @property {number} dropped_bytes
 * @property {number} repairs
 * @property {number} additions
 * @property {number} [suspect_records]
 * @property {Blob} trace
 */

/**
 * @typedef {{offset: number, size: number, line: string, is_cut: boolean, rules: string[]}} RecordLine
 * @typedef {{records: RecordLine[], more: boolean, earlier: boolean, failure?: string}} Excerpt
 */

/**
 * @typedef {{job: 'check', file: File, perfetto: boolean}
 *   | {job: 'recover', file: File}
 *   | {job: 'index', file: File}
 *   | {job: 'records', offset: number, before: number, count: number, length: number}} Request
 * @typedef {{pass: number, done: number, total: number}} Progress
 * @typedef {{progress: Progress} | {answer: unknown, isSpent: boolean} | {failure: string}} Reply
 */

export {};
