// What people have asked for. Each request is kept under the key of what it is about, so its outcome can show nowhere else.

import {journal} from './api.js';
import {html} from './html.js';

/** @typedef {{state: 'sending' | 'done' | 'refused' | 'unknown', detail?: string, at: number}} Outcome */

/** @type {Map<string, Outcome>} */
const outcomes = new Map();

/** Fired on the window whenever an outcome changes. */
export const ACTED = 'lockwatch-acted';

/** @param {string} key @returns {Outcome | undefined} */
export const outcomeOf = (key) => outcomes.get(key);

/** @param {string} key @param {Outcome['state']} state @param {string} [detail] */
function note(key, state, detail) {
  outcomes.set(key, {state, detail, at: performance.now()});
  dispatchEvent(new Event(ACTED));
}

/** A request that got no answer may have been carried out. So may one that finds nothing: a browser can send it twice. */
const leavesDoubt = ({status}) => status === 0 || status === 404 || status >= 500;

/**
 * Handles a form's submission with one request, however often it is submitted meanwhile.
 * @param {string} key @param {(fields: Record<string, string>) => Promise<unknown>} request
 */
export const submits = (key, request) => async (event) => {
  event.preventDefault();
  const form = event.target;
  if (outcomes.get(key)?.state === 'sending') return;
  note(key, 'sending');
  const error = await request(Object.fromEntries(new FormData(form))).then(() => form.reset(), (failure) => failure);
  journal.clear();
  note(key, error ? (leavesDoubt(error) ? 'unknown' : 'refused') : 'done', error?.message);
};

/** It is not disabled, since that would take the keyboard's focus from it. @param {string} key @param {string} label */
export const submitButton = (key, label, style = 'primary') =>
  html`<button class=${style} aria-disabled=${String(outcomeOf(key)?.state === 'sending')}>${label}</button>`;

export const reasonField = () =>
  html`<label>Reason, for the journal <input name="reason" required pattern=".*\\S.*" maxlength="1000" autocomplete="off"></label>`;

/** For an action whose success shows by itself. @param {string} key */
export function failureOf(key) {
  const {state, detail} = outcomeOf(key) ?? {};
  return html`<p class="error" role="alert">${detail}${state === 'unknown' && ' It may have worked all the same: this page will show.'}</p>`;
}
