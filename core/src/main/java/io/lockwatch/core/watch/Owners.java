package io.lockwatch.core.watch;

import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.witness.Workload;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds who answers for a lock: the owner that the witness names, else its table's owner, else its user. */
final class Owners {
    private Owners() {}

    /** Describes each zombie with its owner. The source is asked once for all. */
    static Map<Subject, EventData> describe(List<Assessment> zombies, Board board, Source source) {
        List<EventData> descriptions = zombies.stream().map(board::describe).toList();
        Map<Target, String> ofTables = source.ownersOf(
                descriptions.stream().flatMap(each -> firstTable(each).stream()).collect(Collectors.toSet()));
        Map<Subject, EventData> owned = new HashMap<>();
        for (int i = 0; i < zombies.size(); i++) {
            Assessment zombie = zombies.get(i);
            EventData description = descriptions.get(i);
            Optional<String> owner = Optional.ofNullable(
                            zombie.situation().evidence().workload())
                    .flatMap(Workload::owner)
                    .or(() -> firstTable(description).map(ofTables::get))
                    .or(() -> Optional.of(zombie.claim().user()).filter(user -> !user.isEmpty()));
            owned.put(zombie.claim().subject(), owner.map(description::ownedBy).orElse(description));
        }
        return owned;
    }

    private static Optional<Target> firstTable(EventData description) {
        return Stream.ofNullable(description.lock())
                .flatMap(lock -> lock.targets().stream())
                .filter(target -> target.table() != null)
                .findFirst();
    }
}
