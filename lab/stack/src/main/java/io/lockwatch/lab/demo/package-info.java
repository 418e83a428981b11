/** The story that {@code ./lockwatch demo} tells. */
@NullMarked
package io.lockwatch.lab.demo;

import org.jspecify.annotations.NullMarked;
