// All locks, zombies first, with a search as you type.

import {href, replaceAddress} from '../address.js';
import {get} from '../api.js';
import {html} from '../html.js';
import {keyOf, lockLine, pager, rows} from '../parts.js';

const PAGE = 25;

export const title = () => 'Locks';

export async function load({query: {search = '', cursor}}) {
  // People copy an id with the '#' that it is shown with.
  const text = search.trim().replace(/^#(?=\d+$)/, '');
  return {...await get('locks', {search: text, cursor, limit: PAGE}), searched: text};
}

export const show = ({locks, next, searched}, {site, address}) => html`
  <h2>Locks</h2>
  <search>
    <label>Table, partition, host, user, pod, job or id
      <input id="search" type="search" spellcheck="false" maxlength="200" .value=${address.query.search ?? ''}
        @input=${({target}) => replaceAddress(href(['locks'], {search: target.value}))}>
    </label>
  </search>
  ${rows(locks, keyOf, (lock) => lockLine(lock, site), searched
    ? html`Nothing matches "${searched}". If it is gone, <a href=${href(['history'], {search: searched})}>search the history</a>.`
    : `There are no ${address.query.cursor ? 'more ' : ''}locks.`)}
  ${pager(address, 'cursor', next)}`;
