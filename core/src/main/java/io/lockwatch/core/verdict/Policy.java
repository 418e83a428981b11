package io.lockwatch.core.verdict;

import io.lockwatch.core.locks.TableCheck;
import java.time.Duration;
import java.util.Optional;

/**
 * The thresholds of the verdicts.
 *
 * @param unseenSettle takes the place of {@code settle} where lockwatch cannot look for a late call
 * @param abandonAfter empty for never
 * @param releasesAbandoned the user has written a duration for it, and so accepts that silence alone frees a lock
 * @param unprovenPerMinute the budget for releases that neither a proof nor the fence makes safe
 */
public record Policy(
        Duration silence,
        Duration waiterSilence,
        Duration settle,
        Duration unseenSettle,
        Duration longHold,
        Optional<Duration> abandonAfter,
        boolean releasesAbandoned,
        int unprovenPerMinute,
        Duration fencedHold,
        Duration commitHold,
        Duration clientHeartbeat) {
    public static final Policy DEFAULT = new Policy(
            Duration.ofMinutes(5),
            Duration.ofSeconds(90),
            Duration.ofSeconds(2),
            Duration.ofSeconds(30),
            Duration.ofMinutes(10),
            Optional.of(Duration.ofMinutes(30)),
            false,
            10,
            Duration.ofSeconds(15),
            Duration.ofSeconds(30),
            Duration.ofMinutes(4));

    public Duration settleFor(TableCheck tables) {
        return tables == TableCheck.UNSEEN ? unseenSettle : settle;
    }
}
