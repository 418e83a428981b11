// One lock, in three questions: is its holder dead, who waits, and what would a release do.

import {href, pathOf} from '../address.js';
import {find, journal} from '../api.js';
import {ABORT_RISK, ending, holderFacts, ifReleased, isItDead, lastEvidence, outcome, story} from '../decision.js';
import {clock, count} from '../format.js';
import {html} from '../html.js';
import {commas, facts, lockLine, lockLink, tableLink, tablesOf, transactionLink, verdictTag, whoHolds} from '../parts.js';

const NAMED = 20;

const routeOf = ([source, id]) => pathOf('sources', source, 'locks', id);

export const title = ({parts: [, id]}) => `Lock ${id}`;

export async function load({parts}) {
  const [source, id] = parts;
  const detail = await find(routeOf(parts));
  const {events} = await journal.get('events', {source, lock: id, since: detail?.lock.acquiredAt, last: 100});
  return {detail, events};
}

function whoWaits(lock, waiting, site) {
  const hidden = lock.waiters - waiting.length;
  return html`
    <section id="waiting" class="card glance ${lock.waiters ? 'warn' : 'plain'}">
      <h3>Who is waiting?</h3>
      <p class="answer toned">${lock.waiters ? `${count(lock.waiters, lock.redisson ? 'client' : 'request')}.` : 'Nobody.'}</p>
      ${waiting.map((waiter) => lockLine(waiter, site))}
      ${waiting.length > 0 && hidden > 0 && html`<p class="quiet">and ${count(hidden, 'more waiter')}</p>`}
      ${lock.blockedBy && html`<p>It waits itself, for ${lockLink(lock.source, lock.blockedBy)}.</p>`}
    </section>`;
}

function fenceOver(lock, {fence}) {
  const exempt = tablesOf(lock).filter((table) => fence.exempt.some((name) => name.toLowerCase() === table.toLowerCase()));
  if (fence.state !== 'proven') return 'No fence covers this table, so nothing would stop that.';
  return exempt.length
    ? `The fence does not cover ${exempt.join(', ')}, so nothing would stop that.`
    : 'The fence covers this table: it turns a stale Iceberg commit away, and the writer tries again. It does not check other formats.';
}

function consequences(lock, site) {
  if (lock.redisson) {
    return {
      verb: 'Release', holder: lock.holder.agent,
      effect: lock.state === 'waiting' ? 'The head of the queue is removed, and the next client moves up.' : 'The key is deleted, and the next client gets the lock.',
      risk: 'If its holder still lives, it is not told, and two clients work under this lock at once.'};
  }
  if (lock.txn) {
    return {verb: 'Abort', risk: ABORT_RISK, effect: html`The whole of ${transactionLink(lock.source, lock.txn)} is aborted, and all its locks go.`};
  }
  return {
    verb: 'Release',
    effect: lock.state === 'waiting' ? 'The request leaves the queue, and those behind it move up.' : 'Its rows are deleted, and the next request gets the table.',
    risk: `If its writer still lives, it may commit over the next writer, and that one's commit is silently lost. ${fenceOver(lock, site.source(lock.source))}`};
}

function firstOf(items, show) {
  return items.length > 0 && html`${commas(items.slice(0, NAMED).map(show))}${items.length > NAMED && `: ${items.length.toLocaleString('en')} in all`}`;
}

function factsOf(lock, owner) {
  const {redisson, source} = lock;
  return facts({
    'Source': source,
    'Tables': !redisson && firstOf(tablesOf(lock), (table) => tableLink(source, table)),
    'Partitions': firstOf(lock.targets.filter(({partition}) => partition !== null), ({partition}) => partition),
    'Lock': `${redisson?.kind ?? lock.targets[0].type}, ${lock.state}`,
    'In': lock.txn && transactionLink(source, lock.txn),
    'Holder': whoHolds(lock),
    'Hold count': redisson?.holders.map((hold) => hold.count).join(', '),
    'Expires': redisson && (redisson.renewed ? 'not while it is renewed' : redisson.expiresAt ? clock(redisson.expiresAt) : 'never'),
    ...holderFacts(lock, owner),
  });
}

function momentsOf({acquiredAt, lastHeartbeat, holder}, heartbeats) {
  const beats = [...new Set([...heartbeats, lastHeartbeat])].filter((time) => time !== acquiredAt);
  return [
    [acquiredAt, 'plain', 'Acquired'],
    ...beats.map((time) => [time, 'good', time === lastHeartbeat ? 'Last heartbeat' : 'Heartbeat']),
    [holder.exitedAt, 'bad', 'Its holder exited']];
}

export function show({detail, events}, {site, address: {parts}, readAt}) {
  const path = routeOf(parts);
  const lock = detail?.lock ?? lastEvidence(events)?.lock;
  const result = outcome(path, {isThere: Boolean(detail), events}, readAt);
  if (!lock) {
    return html`<h2>Lock ${parts[1]}</h2>${result}<p id="ending" class="card">There is no such lock now, and the journal has nothing about it.
      A lock that was always healthy leaves no trace. <a href=${href(['locks'])}>See the locks that are there.</a></p>`;
  }
  return html`
    <h2 class="line">Lock ${lock.redisson ? lock.id : html`#${lock.id} on ${tableLink(lock.source, tablesOf(lock)[0])}`} ${verdictTag(lock, detail && site)}</h2>
    ${!detail && ending(events)}
    <div class="pair">${isItDead(lock, !detail)}${detail && whoWaits(lock, detail.waiting, site)}</div>
    ${detail && ifReleased({path, judged: lock, gate: detail.release, ...consequences(lock, site)}, site)}
    ${result}
    <div class="pair">
      <div><h3>Facts</h3><div class="card">${factsOf(lock, events.at(-1)?.data.owner)}</div></div>
      <div>${story(momentsOf(lock, detail?.heartbeats ?? []), events)}</div>
    </div>`;
}
