// Numbers, sizes and names as the page shows them.

const grouped = new Intl.NumberFormat('en');

/** @param {number} value */
export const number = (value) => grouped.format(value);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(bytes) / 10));
  return power >= 1 ? `${(bytes / 1024 ** power).toFixed(1)} ${'KMGT'[power - 1]}iB` : counted(bytes, 'byte');
}

/** A message of the C code, which is a clause, as a sentence. @param {string} clause */
export const sentence = (clause) => `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;

// What would hide or reorder the text around it. The C code escapes the same in text from a trace.
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** @param {string} name */
export function visibleName(name) {
  return name.replace(CONTROLS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** @param {string} name */
export function recoveredName(name) {
  return `${name.replace(/(\.fxt)?(\.(gz|zst))?$/i, '').replace(CONTROLS, '_')}.recovered.fxt`;
}
