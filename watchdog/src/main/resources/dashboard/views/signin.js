// Asks for the token. The address stays as it is, so a shared link survives signing in.

import {hasToken, useToken} from '../api.js';
import {html} from '../html.js';

/** @param {() => void} retry */
export function signIn(retry) {
  const submit = (event) => {
    event.preventDefault();
    useToken(event.target.elements.token.value.trim());
    retry();
  };
  return html`
    <form id="login" class="card" @submit=${submit}>
      <h1>This lockwatch needs your token</h1>
      <label>Token <input id="token" type="password" autocomplete="current-password" required></label>
      <p class="error" role="alert">${hasToken() && 'That token is not accepted.'}</p>
      <button class="primary">Open</button>
      <p class="quiet">It is kept for this tab only.</p>
    </form>`;
}
