/** What lockwatch tells the outside: its events, and the locks and transactions in them and in the API. */
@NullMarked
package io.lockwatch.events;

import org.jspecify.annotations.NullMarked;
