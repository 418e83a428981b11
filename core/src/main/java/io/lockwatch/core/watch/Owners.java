package io.lockwatch.core.watch;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.witness.Workload;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Target;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds who answers for a lock: the owner that the witness names, else its table's owner, else its user. */
final class Owners {
    private Owners() {}

    static EventData addTo(EventData description, Assessment assessment, Source source) {
        return Optional.ofNullable(assessment.situation().evidence().workload())
                .flatMap(Workload::owner)
                .or(() -> firstTable(description).flatMap(source::ownerOf))
                .or(() -> Optional.of(assessment.claim().user()).filter(user -> !user.isEmpty()))
                .map(description::ownedBy)
                .orElse(description);
    }

    private static Optional<Target> firstTable(EventData description) {
        return Stream.ofNullable(description.lock())
                .flatMap(lock -> lock.targets().stream())
                .filter(target -> target.table() != null)
                .findFirst();
    }
}
