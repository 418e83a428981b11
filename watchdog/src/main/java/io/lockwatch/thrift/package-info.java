/** The metastore's thrift address. */
@NullMarked
package io.lockwatch.thrift;

import org.jspecify.annotations.NullMarked;
