/** Streams HIVE_LOCKS and TXNS from the binlog. */
@NullMarked
package io.lockwatch.debezium;

import org.jspecify.annotations.NullMarked;
