/**
 * A read-only endpoint that Hive's clients take for a HiveServer2. This package has its port, login, sessions and
 * thrift calls. A statement is parsed in {@code hiveql}; {@code SHOW} is then answered from {@code tables}, and
 * {@code SELECT} runs in {@code engine}.
 */
@NullMarked
package io.lockwatch.sql;

import org.jspecify.annotations.NullMarked;
