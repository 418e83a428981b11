package io.lockwatch.lab.process;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Waits for a condition, never for a length of time. */
public final class Await {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private Await() {}

    public static void until(String what, Callable<Boolean> condition) {
        value(what, () -> Optional.of(condition.call()).filter(Boolean::booleanValue));
    }

    public static <T> T value(String what, Callable<Optional<T>> source) {
        try {
            return Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(25))
                    .atMost(LIMIT)
                    .until(source, Optional::isPresent)
                    .orElseThrow();
        } catch (ConditionTimeoutException e) {
            throw new LabException("Waited " + LIMIT.toSeconds() + " s in vain until " + what + ".");
        }
    }
}
