/** A real Paimon writer. */
@NullMarked
package io.lockwatch.lab.paimon;

import org.jspecify.annotations.NullMarked;
