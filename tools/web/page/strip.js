// The whole trace as a strip: where its findings and its damage lie. It is also a slider.
import { button, element, shape } from './elements.js';
import { counted, size } from './wording.js';

/** @import { Mark, Strip } from './types.js' */

const SNAP_PIXELS = 8;
const KEY_STEPS = 100;

/** @param {Strip} strip @param {(offset: number) => string} percent */
function drawing({ damage, marks }, percent) {
  const most = Math.max(...marks.map(({ count }) => count));
  /** @param {Mark} mark */
  const markShape = ({ offset, severity, count }) => {
    // Errors rise from the bottom and warnings hang from the top, so that neither hides the other.
    const height = most === 1 ? 62 : 30 + (32 * Math.log(count)) / Math.log(most);
    const [y1, y2] = severity === 'error' ? [100, 100 - height] : [0, height];
    const x = percent(offset);
    return shape('line', { class: `mark ${severity}`, x1: x, x2: x, y1: `${y1}%`, y2: `${y2}%`, 'data-count': count });
  };
  const hatching = shape(
    'pattern',
    { id: 'hatching', width: 5, height: 5, patternUnits: 'userSpaceOnUse', patternTransform: 'rotate(45)' },
    shape('rect', { width: 2, height: 5 }),
  );
  return shape(
    'svg',
    { 'aria-hidden': 'true' },
    hatching,
    ...damage.map(({ start, end }) =>
      shape('rect', { class: 'damage', x: percent(start), width: percent(end - start), height: '100%' }),
    ),
    ...marks.map(markShape),
  );
}

/** @param {Strip} strip */
function legend({ marks, damaged_bytes: damaged }) {
  /** @param {string} kind @param {string} text */
  const key = (kind, text) => element('span', { class: `key ${kind}` }, text);
  /** @param {string} severity */
  const has = (severity) => marks.some((mark) => mark.severity === severity);
  return element(
    'p',
    { class: 'legend' },
    has('error') && key('error', 'errors'),
    has('warning') && key('warning', 'warnings'),
    damaged > 0 && key('damage', `${size(damaged)} damaged`),
    element('span', { id: 'strip-help' }, 'Click the strip, or use the arrow keys, to see the records.'),
  );
}

/** @param {Strip} strip @param {(offset: number) => void} onChoose */
export function stripView(strip, onChoose) {
  const last = strip.length - 1;
  const places = [...new Set(strip.marks.map(({ offset }) => Math.min(offset, last)))].sort((a, b) => a - b);
  /** @param {number} offset */
  const percent = (offset) => `${(100 * Math.min(offset, strip.length)) / strip.length}%`;
  const cursor = element('span', { class: 'cursor', hidden: '' });
  const slider = element(
    'div',
    {
      id: 'strip',
      role: 'slider',
      tabindex: 0,
      'aria-label': `Place in the trace, which has findings in ${counted(places.length, 'place')}`,
      'aria-describedby': 'strip-help',
      'aria-valuemin': 0,
      'aria-valuemax': last,
      'aria-valuenow': 0,
    },
    drawing(strip, percent),
    cursor,
  );
  let chosen = -1;

  /** @param {number} offset */
  function point(offset) {
    chosen = Math.max(0, Math.min(last, Math.round(offset)));
    const rules = strip.marks.filter((mark) => Math.min(mark.offset, last) === chosen).map(({ rule }) => `, ${rule}`);
    slider.setAttribute('aria-valuenow', `${chosen}`);
    slider.setAttribute('aria-valuetext', `byte ${chosen}${rules.join('')}`);
    cursor.style.left = percent(chosen);
    cursor.hidden = false;
  }

  /** @param {number} offset */
  function choose(offset) {
    point(offset);
    onChoose(chosen);
  }

  // Both go round at the ends.
  const next = () => places.find((place) => place > chosen) ?? places[0] ?? chosen;
  const previous = () => places.filter((place) => place < chosen).at(-1) ?? places.at(-1) ?? chosen;

  slider.addEventListener('click', ({ clientX, clientY }) => {
    const { left, top, width, height } = slider.getBoundingClientRect();
    const clicked = ((clientX - left) / width) * strip.length;
    /** @param {Mark} mark */
    const pixelsTo = ({ offset }) => (Math.abs(offset - clicked) / strip.length) * width;
    const near = strip.marks.filter((mark) => pixelsTo(mark) <= SNAP_PIXELS).sort((a, b) => pixelsTo(a) - pixelsTo(b));
    // So that one error can be hit among many warnings, and the other way round.
    const aimedAt = clientY - top < height / 2 ? 'warning' : 'error';
    choose((near.find(({ severity }) => severity === aimedAt) ?? near[0])?.offset ?? clicked);
  });

  slider.addEventListener('keydown', (event) => {
    const step = Math.ceil(strip.length / KEY_STEPS);
    const from = Math.max(0, chosen);
    /** @type {Record<string, number | undefined>} */
    const targets = {
      ArrowLeft: from - step,
      ArrowDown: from - step,
      ArrowRight: from + step,
      ArrowUp: from + step,
      PageUp: previous(),
      PageDown: next(),
      Home: 0,
      End: last,
      Enter: from,
    };
    const target = targets[event.key];
    if (target !== undefined && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      choose(target);
    }
  });

  const steps =
    places.length > 0 &&
    element(
      'p',
      { class: 'steps' },
      button('‹', () => choose(previous()), { 'aria-label': 'Previous finding', title: 'Previous finding (Page Up)' }),
      button('›', () => choose(next()), { 'aria-label': 'Next finding', title: 'Next finding (Page Down)' }),
    );
  const node = element(
    'div',
    { class: 'strip' },
    slider,
    steps,
    element('p', { class: 'scale', 'aria-hidden': 'true' }, element('span', {}, '0'), element('span', {}, size(strip.length))),
    legend(strip),
  );
  return { node, point, focus: () => slider.focus() };
}
