// Asks why automatic releases should stop.

import {failureOf, reasonField, submitButton, submits} from '../actions.js';
import {send} from '../api.js';
import {html} from '../html.js';

export const title = () => 'Pause';

export const load = async () => ({});

export const show = (_data, {site}) => html`
  <h2>Pause automatic releases</h2>
  <div class="card">
    <p>While they are paused, lockwatch pages where it would have released. People can still release. A pause lasts until somebody ends it.</p>
    ${site.canWrite && !site.status.paused && html`
      <form id="pause" @submit=${submits('pause', (fields) => send('POST', 'pause', fields))}>${reasonField()} ${submitButton('pause', 'Pause')}</form>`}
    ${failureOf('pause')}
  </div>`;
