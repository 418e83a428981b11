/**
 * An Iceberg catalog, for users' jobs, that limits how long a commit waits for its table's lock. It runs on Java 11,
 * and needs nothing that HiveCatalog does not.
 *
 * <p>{@link io.lockwatch.catalog.BoundedHiveCatalog} wraps two things of Iceberg's: each table's operations, in
 * {@code BoundedCommits}, which gives a commit its {@code WaitBudget}; and the pool of metastore clients, in
 * {@code BoundedClients}, which spends that budget while the lock request is queued.
 */
@NullMarked
package io.lockwatch.catalog;

import org.jspecify.annotations.NullMarked;
