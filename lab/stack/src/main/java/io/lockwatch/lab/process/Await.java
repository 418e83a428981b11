package io.lockwatch.lab.process;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Waits for a condition, never for a length of time. */
public final class Await {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private static final Duration USUAL_INTERVAL = Duration.ofMillis(25);

    private Await() {}

    public static void until(String what, Callable<Boolean> condition) {
        until(what, USUAL_INTERVAL, condition);
    }

    public static void until(String what, Duration interval, Callable<Boolean> condition) {
        value(what, interval, () -> Optional.of(condition.call()).filter(Boolean::booleanValue));
    }

    public static <T> T value(String what, Callable<Optional<T>> source) {
        return value(what, USUAL_INTERVAL, source);
    }

    public static <T> T value(String what, Duration interval, Callable<Optional<T>> source) {
        try {
            return Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(interval)
                    .atMost(LIMIT)
                    .until(source, Optional::isPresent)
                    .orElseThrow();
        } catch (ConditionTimeoutException e) {
            throw new LabException("Waited " + LIMIT.toSeconds() + " s in vain until " + what + ".");
        }
    }
}
