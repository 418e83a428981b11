/** A metastore's MySQL database, over JDBC. */
@NullMarked
package io.lockwatch.mysql;

import org.jspecify.annotations.NullMarked;
