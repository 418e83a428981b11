// One lock: its evidence, its timeline, and the form that releases it.

import {get, pathOf, post} from './api.js';
import {byId, clock, el, fill, focusOn} from './dom.js';
import {noteOf, typeOf, wordFor} from './history.js';
import {labelOf, verdictTag, whoHolds} from './locks.js';

/** The button's data: which lock is open, and where focus returns to. */
let opened = null;

function timeline(lock, heartbeats, events) {
  const beats = [...new Set([...heartbeats, lock.lastHeartbeat])].filter((time) => time !== lock.acquiredAt);
  const steps = [
    [lock.acquiredAt, 'plain', 'Acquired'],
    ...beats.map((time) => [time, 'good', time === lock.lastHeartbeat ? 'Last heartbeat' : 'Heartbeat']),
    [lock.holder.exitedAt, 'bad', 'Its container exited'],
    ...events.filter(wordFor).map((event) => [
      event.time,
      typeOf(event) === 'release.done' ? 'good' : 'warn',
      `${wordFor(event)}: ${noteOf(event) || event.data.lock.verdict}`])];
  return el('ol.timeline', steps.filter(([time]) => time)
    .sort(([a], [b]) => Date.parse(a) - Date.parse(b))
    .map(([time, tone, text]) => el(`li.${tone}`, el('span.quiet', clock(time)), ' ', text)));
}

function facts(lock, owner) {
  const {holder, redisson} = lock;
  return el('dl', Object.entries({
    'Source': lock.source,
    'Lock': `${redisson?.kind ?? lock.targets[0].type}, ${lock.state}${lock.txn ? `, in transaction ${lock.txn}` : ''}`,
    'Holder': `${whoHolds(lock)} (${holder.liveness})`,
    'Cause': lock.cause,
    'Certainty': lock.certainty,
    'Hold count': redisson?.holders.map(({count}) => count).join(', '),
    'Expires': redisson && (redisson.renewed ? 'not while it is renewed' : redisson.expiresAt ? clock(redisson.expiresAt) : 'never'),
    'Pod': holder.pod && `${holder.pod.namespace}/${holder.pod.name}`,
    'Job': holder.job,
    'Owner': owner,
    'Agent': holder.agent,
    'Waits for': lock.blockedBy && `#${lock.blockedBy}`,
    'Waiters': lock.waiters,
    'Withheld': lock.withheld,
  }).filter(([, value]) => value).map(([name, value]) => [el('dt', name), el('dd', value)]));
}

/** A lock that is gone is shown as its last event had it. */
export async function refreshDetail(allEvents) {
  const asked = opened;
  if (!asked) return;
  const current = await get(pathOf(asked)).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  if (asked !== opened) return;
  const events = allEvents.filter(({data}) => data.source === asked.source && data.lock?.id === asked.id);
  const lock = current?.lock ?? events.at(-1)?.data.lock;
  // A key keeps its id when it changes hands, so a release names the holder that was shown first.
  asked.holder ??= lock?.redisson && lock.holder.agent;
  fill('detail-title', `${lock ? labelOf(lock) : `Lock #${asked.id}`}${current ? '' : ' (gone)'}`);
  fill('detail-body', lock && [
    el('p', verdictTag(lock), ' ', lock.why),
    facts(lock, events.at(-1)?.data.owner),
    el('h3', 'Timeline'),
    timeline(lock, current?.heartbeats ?? [], events)]);
  byId('release').hidden = !current || lock.verdict === 'system';
}

/** @param {() => Promise<void>} refresh */
export function wireDetail(refresh) {
  const dialog = byId('detail');
  document.addEventListener('click', ({target}) => {
    if (!target.dataset?.id) return;
    opened = {...target.dataset};
    for (const id of ['detail-body', 'outcome']) fill(id);
    fill('detail-title', `Lock #${opened.id}`);
    byId('release').reset();
    byId('release').hidden = true;
    dialog.showModal();
    refresh();
  });
  dialog.addEventListener('close', () => {
    focusOn(document, opened.key);
    opened = null;
  });
  byId('release').addEventListener('submit', async (event) => {
    event.preventDefault();
    const outcome = await post(`${pathOf(opened)}/release`, {reason: byId('reason').value, force: byId('force').checked, holder: opened.holder})
      .then(() => el('strong', 'Released.'), (error) => el('span.error', `Not released. ${error.message}`));
    fill('outcome', outcome);
    byId('outcome').focus();
    refresh();
  });
}
