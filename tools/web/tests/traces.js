// Traces for the tests, and the native programs that say what is right.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const SHOWCASE = join(ROOT, 'golden/archives/showcase.fxt');

const BUILD = process.env.FXTLINT_BUILD ?? join(ROOT, 'build-gcc');
export const FXTLINT = join(BUILD, 'tools/fxtlint/fxtlint');
export const FXTTOOL = join(BUILD, 'tools/fxttool/fxttool');
export const MAKE_WORKLOAD = join(BUILD, 'tools/bench/make-workload');

const folder = mkdtempSync(join(tmpdir(), 'fxtlint-web-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export const scratch = (name) => join(folder, name);

export function run(program, words, input) {
  const result = spawnSync(program, words, { input, maxBuffer: 1 << 28 });
  if (result.error || result.signal) {
    throw result.error ?? new Error(`${program} died of ${result.signal}`);
  }
  return result;
}

export function save(name, ...parts) {
  writeFileSync(scratch(name), Buffer.concat(parts));
  return scratch(name);
}

export const zstd = (bytes, ...flags) => run('zstd', ['-1', '-c', ...flags], bytes).stdout;
export const workload = (size) => run(MAKE_WORKLOAD, ['--size', size]).stdout;

export function words(...values) {
  const bytes = Buffer.alloc(8 * values.length);
  values.forEach((value, i) => bytes.writeBigUInt64LE(BigInt(value), 8 * i));
  return bytes;
}

export const MAGIC = words(0x0016547846040010n);

/** An event of four words, on an inline thread. A name that is not 0 refers to a string that nothing defines. */
export const event = ({ type = 0, time = 1000, name = 0 } = {}) => words((BigInt(name) << 48n) | BigInt((type << 16) | 0x44), time, 1, 2);

export const repeated = (bytes, count) => Buffer.alloc(bytes.length * count, bytes);

/** The start of a large blob, which `length` bytes complete. */
export const blobHead = (length) => words((1n << 40n) | (BigInt(3 + length / 8) << 4n) | 15n, 0, length);

/** A valid trace that takes minutes to read, and no room on disk. */
export function endlessTrace() {
  const length = 16 * 2 ** 30;
  const path = save('endless.fxt', MAGIC, blobHead(length));
  truncateSync(path, 32 + length);
  return path;
}
