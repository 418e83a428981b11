// The two answers at the top: is anything blocked, and is lockwatch itself well.

import {byId, count, el, fill} from './dom.js';
import {tableOf} from './locks.js';

function card(id, tone, title, lines) {
  byId(id).className = `card glance ${tone}`;
  fill(id, el('h2', title), lines.map((line) => el('p', line)));
}

function showBlocked({sources}, chains) {
  const total = (field) => sources.reduce((sum, source) => sum + source[field], 0);
  const figures = [count(total('locks'), 'lock'), count(total('zombies'), 'zombie'), count(total('waiters'), 'waiter')].join(' · ');
  const stuck = [...new Set(chains.filter(({lock}) => lock.waiters > 0 && lock.action !== 'none').map(({lock}) => tableOf(lock)))];
  document.title = stuck.length ? 'Blocked · lockwatch' : 'lockwatch';
  if (stuck.length) {
    card('blocked', 'bad', `${stuck[0]}${stuck.length > 1 ? ' and others are' : ' is'} blocked by a zombie`, [figures]);
  } else if (total('zombies')) {
    card('blocked', 'warn', `${count(total('zombies'), 'zombie')}, blocking nobody yet`, [figures]);
  } else if (sources.some((source) => !source.healthy)) {
    card('blocked', 'warn', 'No zombie is known, but the view is incomplete', [figures]);
  } else {
    card('blocked', 'good', total('waiters') ? 'Writers queue, behind healthy locks only' : 'Nothing is blocked', [figures]);
  }
}

function showHealth({sources, receivers, paused}) {
  const problems = [
    ...sources.flatMap((source) => source.problems.map((problem) => `${source.name}: ${problem}`)),
    ...receivers.filter((receiver) => !receiver.healthy).map((receiver) => `${receiver.name}: ${receiver.problem}`)];
  const ways = sources.map((source) =>
    `${source.name}: ${source.capture === 'cdc' ? 'streaming' : 'polling'}, ${source.leader ? 'leading' : 'following'}`
    + `${source.leader ? `, ${source.audit.covered ? '' : 'not '}auditing` : ''}${source.fence.state === 'proven' ? ', fenced' : ''}`);
  if (problems.length) {
    card('health', 'bad', 'lockwatch needs attention', problems);
  } else {
    card('health', paused ? 'warn' : 'good', paused ? 'Automatic releases are paused' : 'lockwatch is well', [ways.join(' · ')]);
  }
}

export function showGlance(status, chains) {
  showBlocked(status, chains);
  showHealth(status);
  fill('mode', status.mode);
  fill('pause', status.paused ? 'Resume releases' : 'Pause releases');
  byId('pause').dataset.route = status.paused ? 'resume' : 'pause';
}

/** An old all-clear must not stay on the screen. */
export function showUnreachable() {
  card('blocked', 'warn', 'Not known', ['What is shown below may be out of date.']);
  card('health', 'bad', 'lockwatch does not answer', ['Trying again.']);
}
