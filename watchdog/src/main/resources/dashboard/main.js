// Keeps the page current: at once on each event, and every few seconds for what makes none, such as a new waiter.

import {follow, get, hasToken, post, useToken} from './api.js';
import {refreshDetail, wireDetail} from './detail.js';
import {byId, fill} from './dom.js';
import {showGlance, showUnreachable} from './glance.js';
import {showHistory} from './history.js';
import {showChains, showLocks} from './locks.js';

const CHAINS = 50;
const PAGE = 25;
const EVENTS = 2000;
const PAUSE_MILLIS = 3000;

const list = {table: '', cursors: [''], next: null};
let events = null;
let following = false;
let busy = false;
let again = false;

function showLogin(needed) {
  const appears = needed && byId('login').hidden;
  byId('login').hidden = !needed;
  [document.querySelector('main'), byId('mode'), byId('pause')].forEach((part) => { part.hidden = needed; });
  fill('login-error', needed && hasToken() && 'That token is not accepted.');
  if (appears) byId('token').focus();
}

async function keepFollowing() {
  following = true;
  await follow(events.at(-1)?.id ?? '', (news) => {
    fill('live', 'live');
    events = [...events, ...news].slice(-EVENTS);
    if (news.length) refresh();
  }).catch(() => { /* The next refresh shows what is wrong, and connects again. */ });
  fill('live', 'reconnecting');
  following = false;
}

async function load() {
  const [status, {chains}, page] = await Promise.all([
    get('status'),
    get('chains', {limit: CHAINS}),
    get('locks', {limit: PAGE, table: list.table, cursor: list.cursors.at(-1)})]);
  events ??= (await get('events', {last: EVENTS})).events;
  if (!following) keepFollowing();
  showLogin(false);
  showGlance(status, chains);
  showChains(chains, CHAINS);
  showHistory(events, events.length === EVENTS);
  showLocks(page.locks);
  list.next = page.next;
  byId('previous').disabled = list.cursors.length === 1;
  byId('next').disabled = page.next === null;
  await refreshDetail(events);
}

/** One load at a time, however many events arrive. */
async function refresh() {
  again = busy;
  if (busy) return;
  busy = true;
  await load().catch((error) => {
    showLogin(error.status === 401);
    showUnreachable();
  });
  busy = false;
  if (again) setTimeout(refresh, 200);
}

function on(id, type, action) {
  byId(id).addEventListener(type, async (event) => {
    event.preventDefault();
    fill('notice');
    await Promise.resolve(action(event)).catch((error) => fill('notice', error.message));
    refresh();
  });
}

on('login', 'submit', () => useToken(byId('token').value.trim()));
on('pause', 'click', ({detail: clicks}) =>
  // The second half of a double click would undo the first.
  clicks < 2 && post(byId('pause').dataset.route, {reason: 'From the dashboard.'}));
on('search', 'submit', () => Object.assign(list, {table: byId('table').value.trim(), cursors: [''], next: null}));
on('next', 'click', () => list.next !== null && list.next !== list.cursors.at(-1) && list.cursors.push(list.next));
on('previous', 'click', () => list.cursors.length > 1 && list.cursors.pop());
wireDetail(refresh);
setInterval(() => !document.hidden && byId('login').hidden && refresh(), PAUSE_MILLIS);
refresh();
