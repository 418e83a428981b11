package io.lockwatch.app;

import io.lockwatch.alerts.Losses;
import io.lockwatch.alerts.WhyFacts;
import io.lockwatch.core.board.ReadModel;
import io.lockwatch.core.board.Slice;
import io.lockwatch.source.hive.survey.Survey;
import io.lockwatch.source.hive.survey.Surveyor;
import java.util.Optional;

/** Collects what {@code why} is answered from, alike for the service and for the command. */
public final class TableFacts {
    private static final Slice ZOMBIES = new Slice(true, Long.MIN_VALUE, 1_000);

    private TableFacts() {}

    public static WhyFacts gather(
            String source,
            String table,
            ReadModel readModel,
            Optional<String> unseen,
            Survey survey,
            Optional<Surveyor> surveyor,
            Optional<Losses> losses) {
        return new WhyFacts(
                source,
                unseen,
                readModel.look(details -> details.blockersOf(table)),
                readModel.read(listings -> listings.transactions(ZOMBIES)),
                survey.found(),
                survey.unchecked(),
                () -> surveyor.filter(metastore -> metastore.isBeingWritten(table))
                        .isPresent(),
                losses);
    }
}
