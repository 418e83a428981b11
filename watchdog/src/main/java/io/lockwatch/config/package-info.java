/** Reads and checks what the user has set. */
@NullMarked
package io.lockwatch.config;

import org.jspecify.annotations.NullMarked;
