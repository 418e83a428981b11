/** Long runs on the lab's real servers. Each is bounded, stays on loopback, and checks what it measures. */
@NullMarked
package io.lockwatch.load;

import org.jspecify.annotations.NullMarked;
