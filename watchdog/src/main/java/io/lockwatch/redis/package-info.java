/** The lease that makes one replica a metastore's leader. */
@NullMarked
package io.lockwatch.redis;

import org.jspecify.annotations.NullMarked;
