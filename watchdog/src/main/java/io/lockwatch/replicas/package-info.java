/** What the replicas of lockwatch share: a lease for each source, the pause and the release budget. */
@NullMarked
package io.lockwatch.replicas;

import org.jspecify.annotations.NullMarked;
