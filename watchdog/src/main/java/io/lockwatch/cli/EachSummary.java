package io.lockwatch.cli;

import io.lockwatch.alerts.Unfinished.Leftover;
import io.lockwatch.alerts.Unfinished.State;
import io.lockwatch.cli.each.TableOutcomes;
import java.util.ArrayList;
import java.util.List;

/** How a run of {@code each} ended, with a line for each table that is not done. */
record EachSummary(TableOutcomes tally, List<Leftover> leftovers) {
    /** The verdicts are the view's. A lock that has gone since its table was given up keeps the one that it had. */
    static EachSummary of(TableOutcomes tally, LockPoller.View view) {
        List<TableOutcomes.Blocked> blocked = tally.blocked().stream()
                .map(entry -> new TableOutcomes.Blocked(
                        entry.table(), view.blockers().of(entry.table()).orElse(entry.lock())))
                .toList();
        List<Leftover> leftovers = new ArrayList<>();
        tally.notRun().forEach(table -> leftovers.add(new Leftover(table, State.NOT_RUN, "", null)));
        tally.failed().forEach(entry -> leftovers.add(new Leftover(entry.table(), State.FAILED, entry.reason(), null)));
        blocked.forEach(entry -> leftovers.add(new Leftover(
                entry.table(),
                State.BLOCKED,
                view.describe(entry.lock()),
                entry.lock().holder())));
        return new EachSummary(new TableOutcomes(tally.done(), blocked, tally.failed(), tally.notRun()), leftovers);
    }
}
