// Draws a faulty word as its labelled bits. The fields and their labels come from the C code.
import { element } from './elements.js';

/** @import { Field, Word } from './types.js' */

/** @param {bigint} word @param {number} bit */
const bitOf = (word, bit) => (word >> BigInt(bit)) & 1n;

/** @param {Word} word @param {Field} field @param {string} shownValue */
function fieldView(word, { label, low, high }, shownValue) {
  const value = BigInt(word.value);
  const bad = BigInt(word.bad_bits);
  const places = Array.from({ length: high - low + 1 }, (_, i) => high - i);
  const faulty = places.filter((bit) => bitOf(bad, bit));
  const isWhole = faulty.length === places.length;
  const fault = isWhole ? 'at fault' : `at fault in bit ${faulty.join(', ')}`;
  const bits = places.map((bit) => {
    const digit = bitOf(value, bit);
    return element(bitOf(bad, bit) ? 'mark' : 'span', digit ? { class: 'one' } : {}, `${digit}`);
  });
  const view = element(
    'li',
    faulty.length > 0 ? { class: isWhole ? 'faulty whole' : 'faulty' } : {},
    element('span', { class: 'label' }, label),
    element('span', { class: 'value' }, shownValue),
    element('span', { class: 'range' }, element('span', { class: 'unseen' }, 'bits '), low === high ? `${low}` : `${high}–${low}`),
    element('span', { class: 'bits', 'aria-hidden': 'true' }, ...bits),
    faulty.length > 0 && element('span', { class: 'unseen' }, fault),
  );
  view.style.flexGrow = `${places.length}`;
  return view;
}

/** From the highest bit, as the number is written. @param {Word} word */
function numberFields(word) {
  return word.fields.map((field) => fieldView(word, field, `${BigInt(field.value)}`)).reverse();
}

/** In the order of the file. @param {Word} word */
function byteFields(word) {
  return Array.from({ length: 8 }, (_, i) => {
    const byte = Number((BigInt(word.value) >> BigInt(8 * i)) & 0xffn);
    const character = byte >= 0x20 && byte < 0x7f ? ` “${String.fromCharCode(byte)}”` : '';
    const field = { label: `byte ${i}`, low: 8 * i, high: 8 * i + 7, value: `${byte}` };
    return fieldView(word, field, `${byte.toString(16).padStart(2, '0')}${character}`);
  });
}

/** @param {Word} word */
export function wordView(word) {
  // The report's label for 8 bytes of a string or a payload.
  const isBytes = word.label === 'stream';
  return element(
    'figure',
    { class: 'word' },
    element('figcaption', {}, element('span', {}, isBytes ? 'text or data' : word.label), ' ', element('code', {}, word.value)),
    element('ul', {}, ...(isBytes ? byteFields(word) : numberFields(word))),
  );
}
