/** Text for people. These helpers serve lockwatch's own modules. */
@NullMarked
package io.lockwatch.events.text;

import org.jspecify.annotations.NullMarked;
