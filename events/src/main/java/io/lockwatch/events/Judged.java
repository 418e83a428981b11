package io.lockwatch.events;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What locks and transactions have in common. */
public sealed interface Judged permits Lock, Transaction {
    String source();

    String id();

    Holder holder();

    @Nullable
    Instant lastHeartbeat();

    Verdict verdict();

    Action action();

    @Nullable
    Withheld withheld();

    String why();

    /** A stable name for the evidence, such as {@code container-exited} or {@code silence}. Later releases add names. */
    @Nullable
    String cause();

    /** Null if nothing suggests that the holder has ended. */
    @Nullable
    Certainty certainty();

    /** The {@code match} of the entry under {@code tables} that it fell under. Null if the top level's settings apply. */
    @Nullable
    String rule();

    /** A journal that failed has an incident of its own, and works again if an event with this is in it. */
    default boolean heldBack() {
        return withheld() != null && withheld() != Withheld.JOURNAL_FAILED;
    }
}
