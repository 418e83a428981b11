/** A real Flink cluster on the lab's node. */
@NullMarked
package io.lockwatch.lab.flink;

import org.jspecify.annotations.NullMarked;
