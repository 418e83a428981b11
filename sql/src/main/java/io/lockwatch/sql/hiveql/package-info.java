/** Parses a client's statement by Hive's rules, and rewrites a SELECT for H2. */
@NullMarked
package io.lockwatch.sql.hiveql;

import org.jspecify.annotations.NullMarked;
