/** Builds the project's container image without Docker and without a registry. */
@NullMarked
package io.lockwatch.lab.image;

import org.jspecify.annotations.NullMarked;
