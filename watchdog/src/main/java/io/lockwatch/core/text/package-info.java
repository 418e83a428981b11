/** Keeps untrusted text harmless. */
@NullMarked
package io.lockwatch.core.text;

import org.jspecify.annotations.NullMarked;
