// Bars. Their places are percentages, so that they fit any width while their labels stay ordinary text.

import {clock} from './format.js';
import {html, repeat, svg} from './html.js';

/** Less than this could not be seen. */
const LEAST_PERCENT = 0.5;

const bar = (from, to, tone, title) => svg`
  <rect class=${tone} x="${Math.min(from, 100 - LEAST_PERCENT)}%" width="${Math.max(LEAST_PERCENT, to - from)}%" y="2" height="12" rx="2">
    <title>${title}</title>
  </rect>`;

/** @param {{label: unknown, value: number, text: string, tone?: string}[]} entries */
export function ranking(entries) {
  const peak = Math.max(1, ...entries.map(({value}) => value));
  return html`<div class="chart">${entries.map(({label, value, text, tone}) => html`
    <span>${label}</span>
    <svg aria-hidden="true">${value > 0 && bar(0, 100 * value / peak, tone ?? 'accent', text)}</svg>
    <span class="quiet">${text}</span>`)}</div>`;
}

/** @param {{value: number, label: string}[]} columns @param {number} slots @param {string} summary */
export function columnChart(columns, slots, summary) {
  const peak = Math.max(1, ...columns.map(({value}) => value));
  return html`<svg class="columns" role="img" aria-label=${summary}>${columns.map(({value, label}, i) => svg`
    <rect class="accent" x="${100 * (slots - columns.length + i) / slots}%" width="${85 / slots}%"
      y="${100 - 100 * value / peak}%" height="${100 * value / peak}%"><title>${label}</title></rect>`)}</svg>`;
}

/**
 * @typedef {{from: number, to: number, tone: string, title: string}} Span
 * @typedef {{at: number, tone: string, sign: string, title: string}} Mark
 * @param {{key: string, label: unknown, text: string, spans: Span[], marks: Mark[]}[]} lanes @param {number} from @param {number} to
 */
export function timeline(lanes, from, to) {
  const place = (time) => Math.min(100, Math.max(0, 100 * (time - from) / (to - from)));
  return html`<div class="chart">
    ${repeat(lanes, ({key}) => key, ({label, text, spans, marks}) => html`
      <span>${label}</span>
      <svg role="img" aria-label=${[...spans, ...marks].map(({title}) => title).join('; ')}>
        ${spans.map((span) => bar(place(span.from), place(span.to), span.tone, span.title))}
        ${marks.map((mark) => svg`<text class=${mark.tone} x="${place(mark.at)}%" y="14">${mark.sign}<title>${mark.title}</title></text>`)}
      </svg>
      <span class="quiet">${text}</span>`)}
    <div class="axis quiet"><span>${clock(from)}</span><span>now</span></div>
  </div>`;
}
