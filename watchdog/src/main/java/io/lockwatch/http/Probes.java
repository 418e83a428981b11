package io.lockwatch.http;

import io.lockwatch.service.Source;
import io.lockwatch.service.SourceStatus;
import io.lockwatch.service.Watchdog;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.function.ToDoubleFunction;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** What {@code /q/health} and {@code /q/metrics} show. They need no token, so they show no lock. */
@Singleton
public final class Probes implements MeterBinder {
    private final Watchdog watchdog;

    Probes(Watchdog watchdog) {
        this.watchdog = watchdog;
    }

    @Produces
    @Singleton
    @org.eclipse.microprofile.health.Liveness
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

    @Override
    public void bindTo(MeterRegistry registry) {
        for (Source source : watchdog.sources()) {
            gauge(registry, source, "lockwatch.locks", "Lock ids in the metastore", SourceStatus::locks);
            gauge(
                    registry,
                    source,
                    "lockwatch.zombies",
                    "Locks and lockless transactions that are zombies",
                    SourceStatus::zombies);
            gauge(
                    registry,
                    source,
                    "lockwatch.source.healthy",
                    "1 unless the source has a problem",
                    status -> status.healthy() ? 1 : 0);
        }
    }

    private static void gauge(
            MeterRegistry registry, Source source, String name, String help, ToDoubleFunction<SourceStatus> value) {
        Gauge.builder(name, () -> value.applyAsDouble(source.status()))
                .description(help)
                .tag("source", source.name())
                .register(registry);
    }
}
