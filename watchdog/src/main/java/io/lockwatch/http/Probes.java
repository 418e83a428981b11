package io.lockwatch.http;

import io.lockwatch.app.Watchdog;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** What {@code /q/health} shows. */
@Singleton
public final class Probes {
    private final Watchdog watchdog;

    Probes(Watchdog watchdog) {
        this.watchdog = watchdog;
    }

    @Produces
    @Singleton
    @Liveness
    HealthCheck live() {
        return () ->
                HealthCheckResponse.named("workers").status(watchdog.isLive()).build();
    }

    /** A blind source is ready too: its status must stay within reach. */
    @Produces
    @Singleton
    @Readiness
    HealthCheck ready() {
        return () ->
                HealthCheckResponse.named("sources").status(watchdog.isReady()).build();
    }
}
