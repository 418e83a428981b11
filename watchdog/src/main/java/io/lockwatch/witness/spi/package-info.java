/** What a witness implements so that the service and the one-shot commands can start it. */
@NullMarked
package io.lockwatch.witness.spi;

import org.jspecify.annotations.NullMarked;
