/** Real servers and real writers on loopback. */
@NullMarked
package io.lockwatch.lab;

import org.jspecify.annotations.NullMarked;
