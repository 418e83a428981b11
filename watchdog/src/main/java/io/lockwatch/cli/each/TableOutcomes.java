package io.lockwatch.cli.each;

import io.lockwatch.events.Lock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has become of the tables. This is what {@code each --json} prints.
 *
 * @param notRun the tables that were free when the run was cut short
 */
public record TableOutcomes(List<String> done, List<Blocked> blocked, List<Failed> failed, List<String> notRun) {
    public record Blocked(String table, Lock lock) {}

    /** There is no exit status if the command did not end by itself. */
    public record Failed(String table, @Nullable Integer exitStatus, String reason) {}

    public boolean allDone() {
        return blocked.isEmpty() && failed.isEmpty() && notRun.isEmpty();
    }

    public String inOneLine() {
        return done.size() + " done, " + blocked.size() + " blocked, " + failed.size() + " failed"
                + (notRun.isEmpty() ? "" : ", " + notRun.size() + " not run");
    }
}
