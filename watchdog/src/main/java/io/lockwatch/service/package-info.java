/** Puts the core and the adapters together, and hosts them in Quarkus. */
@NullMarked
package io.lockwatch.service;

import org.jspecify.annotations.NullMarked;
