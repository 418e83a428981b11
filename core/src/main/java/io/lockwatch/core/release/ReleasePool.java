package io.lockwatch.core.release;

import io.lockwatch.core.release.Releaser.Attempt;
import io.lockwatch.core.source.Source;
import java.util.List;
import java.util.function.BiFunction;

/** Runs the last steps of releases, perhaps in parts that run side by side, each on a connection that no other is using. */
@FunctionalInterface
public interface ReleasePool {
    /** Returns the attempts in the releases' order, once all parts have ended. */
    List<Attempt> runAll(List<Release> releases, BiFunction<List<Release>, Source, List<Attempt>> steps);

    /** Runs all as one part, on the caller's thread. */
    static ReleasePool serial(Source source) {
        return (releases, steps) -> steps.apply(releases, source);
    }
}
