package io.lockwatch.alerts;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds back one receiver's pages about silenced tables. An incident that is still open when its silence ends is sent then. One
 * that the receiver knew before the silence is resolved as usual.
 */
public final class Silencer {
    /**
     * What is stored between processes.
     *
     * @param unsent the keys of the open incidents that the receiver has never been sent
     * @param outdated those whose updates were held back, each with the severity that the receiver knows
     */
    public record Memory(Set<String> unsent, Map<String, Severity> outdated) {
        public static final Memory EMPTY = new Memory(Set.of(), Map.of());
    }

    private final Set<String> unsent;
    private final Map<String, Severity> outdated;
    private List<Silence> silences = List.of();
    private List<BiPredicate<String, String>> matchers = List.of();
    private boolean mayOwePages = true;

    public Silencer(Memory memory) {
        unsent = new HashSet<>(memory.unsent());
        outdated = new HashMap<>(memory.outdated());
    }

    public Memory memory() {
        return new Memory(Set.copyOf(unsent), Map.copyOf(outdated));
    }

    /** Takes the silences that are active now, and returns the pages that those which have ended had held back. */
    public List<Page> follow(List<Silence> active, Supplier<List<Page>> firing) {
        if (!mayOwePages && active.equals(silences)) {
            return List.of();
        }
        mayOwePages = false;
        silences = active;
        matchers = active.stream().map(Silence::matcher).toList();
        return take(firing.get().stream()
                .filter(page -> unsent.contains(page.key()) || outdated.containsKey(page.key()))
                .map(page -> page.as(Page.Kind.UPDATED))
                .toList());
    }

    /** Returns those of the pages that go out, as the receiver should get them. */
    public List<Page> take(List<Page> pages) {
        return pages.stream().flatMap(page -> take(page).stream()).toList();
    }

    /** The open incidents as the receiver knows them. Repeating one that it already has tells nobody anything. */
    public List<Page> known(List<Page> firing) {
        return firing.stream()
                .filter(page ->
                        !unsent.contains(page.key()) && !(page.kind() == Page.Kind.REPEAT_OFFENDER && isSilenced(page)))
                .map(page -> atKnownSeverity(page, outdated.get(page.key())))
                .toList();
    }

    private Optional<Page> take(Page page) {
        boolean isIncident = page.kind() != Page.Kind.NOTICE && page.kind() != Page.Kind.REPEAT_OFFENDER;
        if (!isIncident) {
            return Optional.of(page).filter(single -> !isSilenced(single));
        }
        if (page.kind() == Page.Kind.RESOLVED) {
            return Optional.of(atKnownSeverity(page, outdated.remove(page.key())))
                    .filter(resolution -> !unsent.remove(page.key()));
        }
        if (isSilenced(page)) {
            if (page.kind() == Page.Kind.OPENED) {
                unsent.add(page.key());
            } else if (page.kind() == Page.Kind.UPDATED && !unsent.contains(page.key())) {
                outdated.putIfAbsent(page.key(), page.formerSeverity());
            }
            return Optional.empty();
        }
        Severity former = requireNonNullElse(outdated.remove(page.key()), page.formerSeverity());
        return Optional.of(
                unsent.remove(page.key())
                        ? page.as(Page.Kind.OPENED).at(page.severity(), page.severity())
                        : page.at(page.severity(), former));
    }

    /** A lost commit is never silenced: a clean-up of orphan files could make the loss final meanwhile. */
    private boolean isSilenced(Page page) {
        Labels about = page.labels();
        return !about.tables().isEmpty()
                && !Losses.concern(page.event())
                && about.tables().stream()
                        .allMatch(table -> matchers.stream().anyMatch(covers -> covers.test(about.source(), table)));
    }

    private static Page atKnownSeverity(Page page, @Nullable Severity known) {
        return known == null ? page : page.at(known, known);
    }
}
