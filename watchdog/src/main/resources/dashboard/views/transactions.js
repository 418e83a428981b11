// The open transactions, zombies first.

import {get} from '../api.js';
import {html} from '../html.js';
import {keyOf, pager, rows, transactionLine} from '../parts.js';

export const title = () => 'Transactions';

export const load = ({query: {cursor}}) => get('transactions', {cursor, limit: 25});

export const show = ({transactions, next}, {site, address}) => html`
  <h2>Open transactions</h2>
  ${rows(transactions, keyOf, (txn) => transactionLine(txn, site), 'No transaction is open.')}
  ${pager(address, 'cursor', next)}`;
