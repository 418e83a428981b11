// Calls to lockwatch. The token travels in a header only, which is why the event stream is read with fetch.

const TOKEN = 'lockwatch-token';

export class ApiError extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/** @param {string} token */
export const useToken = (token) => sessionStorage.setItem(TOKEN, token.replace(/[^ -~]/g, ''));

/** @param {string} path @param {RequestInit} options @returns {Promise<Response>} */
async function request(path, options) {
  const headers = hasToken() ? {Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}`} : {};
  const response = await fetch(`api/v1/${path}`, {...options, headers, cache: 'no-store'});
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new ApiError(response.status, problem.detail ?? `lockwatch answered ${response.status}.`);
  }
  return response;
}

/** @param {string} path @param {Record<string, string | number>} query */
export async function get(path, query = {}) {
  return (await request(`${path}?${new URLSearchParams(query)}`, {signal: AbortSignal.timeout(10_000)})).json();
}

/** @param {string} path @param {object} body */
export async function post(path, body) {
  return (await request(path, {method: 'POST', body: JSON.stringify(body), signal: AbortSignal.timeout(40_000)})).json();
}

/** @param {{source: string, id: string}} lock */
export const pathOf = (lock) => `sources/${encodeURIComponent(lock.source)}/locks/${encodeURIComponent(lock.id)}`;

/**
 * Hands over each new batch of events, until the stream ends.
 * @param {string} after @param {(events: object[]) => void} listener
 */
export async function follow(after, listener) {
  const response = await request(`events/stream?${new URLSearchParams({after})}`, {});
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop();
    listener(lines.filter((line) => line.startsWith('data:')).map((line) => JSON.parse(line.slice(5))));
  }
}
