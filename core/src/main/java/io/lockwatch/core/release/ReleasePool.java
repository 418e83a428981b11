package io.lockwatch.core.release;

import io.lockwatch.core.source.Source;
import java.util.List;
import java.util.function.Function;

/** Runs the last steps of several releases, each on a connection that no other is using. */
@FunctionalInterface
public interface ReleasePool {
    /** Returns the results in the tasks' order, once all have ended. */
    List<Releaser.Attempt> runAll(List<Function<Source, Releaser.Attempt>> tasks);

    /** Runs one after the other, on the caller's thread. */
    static ReleasePool serial(Source source) {
        return tasks -> tasks.stream().map(task -> task.apply(source)).toList();
    }
}
