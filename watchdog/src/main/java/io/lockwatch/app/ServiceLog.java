package io.lockwatch.app;

import io.lockwatch.config.Settings;
import io.lockwatch.config.Settings.LogLevel;
import java.util.Collections;
import java.util.List;

/** Hands {@code log-format} and {@code log-level} to Quarkus. */
final class ServiceLog {
    private ServiceLog() {}

    /** Call it before Quarkus starts. */
    static void configure(Settings settings) {
        System.setProperty(
                "quarkus.log.console.json.enabled", Boolean.toString(settings.logFormat() == Settings.LogFormat.JSON));
        LogLevel level = settings.logLevel();
        System.setProperty("quarkus.log.category.\"io.lockwatch\".level", level.name());
        // A library's debug log is not redacted, so it stays off.
        System.setProperty("quarkus.log.category.\"io.quarkus\".level", atLeast(LogLevel.INFO, level));
        System.setProperty("quarkus.log.level", atLeast(LogLevel.WARN, level));
    }

    private static String atLeast(LogLevel floor, LogLevel level) {
        return Collections.max(List.of(floor, level)).name();
    }
}
