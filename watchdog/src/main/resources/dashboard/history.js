// The recent events, as a list and as two charts.

import {clock, el, fill} from './dom.js';
import {labelOf, opener, verdictTag} from './locks.js';

const HOUR = 3_600_000;
const LISTED = 15;
const RELEASES_DRAWN = 30;
const WORDS = {
  'zombie.detected': 'Zombie found', 'zombie.cleared': 'Cleared', 'release.done': 'Released',
  'release.failed': 'Release failed', 'release.withheld': 'Release withheld', 'source.blind': 'Blind',
  'source.recovered': 'Recovered', 'paused': 'Paused', 'resumed': 'Resumed',
  'commit.lost': 'Commit lost', 'commit.reverted': 'Rolled back', 'audit.gap': 'Gap in the audit',
  'commit.acknowledged': 'Loss acknowledged', 'fence.proven': 'Fence proven', 'fence.broken': 'Fence broken',
  'fence.changed': 'Fence changed', 'fence.exempted': 'Table exempted', 'fence.refused': 'Stale swap refused',
};

export const typeOf = (event) => event.type.replace('io.lockwatch.', '');

/** Undefined for an event that is not worth a line, such as the clearing that follows each automatic release. */
export const wordFor = (event) => (event.data.reason === 'lockwatch released it.' ? undefined : WORDS[typeOf(event)]);

export const noteOf = ({data}) => [
  data.overwritten && `${data.lost} behind: ${data.overwritten} was overwritten by ${data.by}.`,
  data.reason, data.caller && `(${data.caller})`].filter(Boolean).join(' ');

function svg(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** @param {{value: number, label: string}[]} bars @param {number} slots @param {string[]} ends @param {string} summary */
function barChart(bars, slots, ends, summary) {
  const [left, width, top, base] = [44, 420, 12, 92];
  const peak = Math.max(1, Math.ceil(Math.max(...bars.map((bar) => bar.value))));
  const step = width / slots;
  return svg('svg', {viewBox: '0 0 470 112', role: 'img', 'aria-label': summary},
    ...[[top, peak], [base, 0]].flatMap(([y, value]) => [
      svg('line', {x1: left, x2: left + width, y1: y, y2: y}),
      svg('text', {x: left - 6, y: y + 4, 'text-anchor': 'end'}, String(value))]),
    ...bars.map((bar, i) => {
      const height = bar.value > 0 ? Math.max(1, (base - top) * bar.value / peak) : 0;
      const x = left + (slots - bars.length + i) * step + 1;
      return svg('rect', {x, y: base - height, width: step - 2, height, rx: 1}, svg('title', {}, bar.label));
    }),
    svg('text', {x: left, y: 108}, ends[0]),
    svg('text', {x: left + width, y: 108, 'text-anchor': 'end'}, ends[1]));
}

function zombieChart(events) {
  const hours = Array.from({length: 24}, () => new Set());
  for (const {time, data} of events.filter((event) => typeOf(event) === 'zombie.detected')) {
    const hoursAgo = Math.max(0, Math.floor((Date.now() - Date.parse(time)) / HOUR));
    hours[23 - hoursAgo]?.add(`${data.source}/${data.transaction?.id}/${data.lock?.id}`);
  }
  const bars = hours.map(({size}, i) => ({value: size, label: `${size}, ${23 - i} to ${24 - i} hours ago`}));
  return barChart(bars, 24, ['24 h ago', 'now'], `${bars.reduce((sum, bar) => sum + bar.value, 0)} zombies in the last 24 hours`);
}

function releaseChart(events) {
  const bars = events.filter((event) => typeOf(event) === 'release.done' && event.data.lock?.holder.exitedAt)
    .slice(-RELEASES_DRAWN)
    .map(({time, data: {lock}}) => {
      const value = Math.max(0, Date.parse(time) - Date.parse(lock.holder.exitedAt)) / 1000;
      return {value, label: `${value.toFixed(1)} s`};
    });
  return bars.length
    ? barChart(bars, RELEASES_DRAWN, ['', `latest: ${bars.at(-1).label}`], `Time to release: ${bars.map((bar) => bar.label).join(', ')}`)
    : el('p.quiet', 'No dead writer\'s lock has been released lately.');
}

function eventLine(event) {
  const {lock, transaction, table, source} = event.data;
  return el('li', el('div.line',
    el('span.quiet', clock(event.time)),
    el('strong', wordFor(event)),
    lock ? [opener(lock, event.id, labelOf(lock)), verdictTag(lock)] : el('span', transaction ? `transaction ${transaction.id}` : table ?? source),
    el('span.quiet', noteOf(event))));
}

/** @param {object[]} events Oldest first. @param {boolean} cut Older ones exist, and are not counted. */
export function showHistory(events, cut) {
  fill('zombie-chart', zombieChart(events), cut && el('p.quiet', `Counted since ${clock(events[0].time)}.`));
  fill('release-chart', releaseChart(events));
  const listed = events.filter(wordFor).slice(-LISTED).reverse();
  fill('events', listed.map(eventLine), listed.length === 0 && el('li.quiet', 'Nothing has happened yet.'));
}
