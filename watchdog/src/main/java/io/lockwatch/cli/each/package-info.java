/**
 * The parts of {@code lockwatch each}, which runs one command for many tables.
 * {@link io.lockwatch.cli.each.TableScheduler} decides which table is next, and
 * {@link io.lockwatch.cli.each.ChildProcesses} runs the command for it.
 */
@NullMarked
package io.lockwatch.cli.each;

import org.jspecify.annotations.NullMarked;
