/** Loopback stand-ins for the services that no test may reach. Each refuses what the real one would. */
@NullMarked
package io.lockwatch.lab.standin;

import org.jspecify.annotations.NullMarked;
