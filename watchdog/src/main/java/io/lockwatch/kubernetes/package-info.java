/** Fills the pod index from the API server. */
@NullMarked
package io.lockwatch.kubernetes;

import org.jspecify.annotations.NullMarked;
