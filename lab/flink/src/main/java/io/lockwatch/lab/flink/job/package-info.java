/** A user's Flink job, which knows nothing of lockwatch, and a reader for what it wrote. */
@NullMarked
package io.lockwatch.lab.flink.job;

import org.jspecify.annotations.NullMarked;
