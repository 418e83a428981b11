// The silences, and the lost commits that wait for a person.

import {failureOf, reasonField, submitButton, submits} from '../actions.js';
import {pathOf} from '../address.js';
import {get, send} from '../api.js';
import {clock} from '../format.js';
import {html} from '../html.js';
import {eventLine, rows} from '../parts.js';

export const title = () => 'Silences';

export const load = () => get('silences');

const silenceLine = ({id, table, source, endsAt, reason, author}, site) => html`
  <div class="line">
    <strong>${table}</strong> <span>${source && `in ${source} `}until ${clock(endsAt)}</span>
    <span class="quiet">${reason} (by ${author})</span>
    ${site.canWrite && html`<form @submit=${submits(id, () => send('DELETE', pathOf('silences', id)))}>${submitButton(id, 'End', '')}${failureOf(id)}</form>`}
  </div>`;

const newSilence = (table) => html`
  <form id="silence" class="fields" @submit=${submits('silence', (fields) => send('POST', 'silences', fields))}>
    <label>Tables <input name="table" required placeholder="sales.*" spellcheck="false" value=${table}></label>
    <label>For <input name="for" required value="2h"></label>
    ${reasonField()} ${submitButton('silence', 'Silence')}
  </form>
  ${failureOf('silence')}`;

export const show = ({silences}, {site, address}) => html`
  <h2>Silences</h2>
  <p>A silence stops the pages about some tables. It never stops a release, the journal, or the page about a lost commit.</p>
  ${site.canWrite && newSilence(address.query.table)}
  <div id="silences">${rows(silences, ({id}) => id, (silence) => silenceLine(silence, site), 'No silence is active.')}</div>
  <h2>Lost commits that nobody has acknowledged</h2>
  ${rows(site.losses, ({incident}) => incident, ({event}) => eventLine(event), 'There are none.')}`;
