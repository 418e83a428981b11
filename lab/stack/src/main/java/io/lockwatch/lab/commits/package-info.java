/** Writers that race for one table, for the fence's tests and its benchmark. */
@NullMarked
package io.lockwatch.lab.commits;

import org.jspecify.annotations.NullMarked;
