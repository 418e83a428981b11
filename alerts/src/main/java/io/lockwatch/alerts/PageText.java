package io.lockwatch.alerts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lockwatch.events.Certainty;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Holder;
import io.lockwatch.events.Judged;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.RedissonLock;
import io.lockwatch.events.Signature;
import io.lockwatch.events.Target;
import io.lockwatch.events.Transaction;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Waiter;
import io.lockwatch.events.Withheld;
import io.lockwatch.events.text.Ages;
import io.lockwatch.events.text.Printable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the title, facts and steps of each kind of page. */
public final class PageText {
    private static final int TABLES_NAMED = 3;
    private static final int TABLES_IN_BURST = 15;

    private final ShellCommands commands;

    public PageText(Path configFile, Path stateDir) {
        commands = new ShellCommands(configFile, stateDir);
    }

    Page.Text incident(Event event) {
        EventData data = event.data();
        Optional<Judged> zombie = data.judged();
        if (data.source().equals(EventData.ALL_SOURCES) && zombie.isEmpty()) {
            return text(
                    "lockwatch cannot write its journal",
                    List.of(
                            fact("Cause", data.reason()),
                            fact(
                                    "Effect",
                                    "Nothing is released until state-dir can be written. Zombies are still paged.")),
                    List.of());
        }
        if (event.is(EventType.FENCE_BROKEN)) {
            return text(
                    "The fence on " + data.source() + " is broken, and commits may be failing",
                    List.of(
                            fact("Cause", data.reason()),
                            fact("To do", "Have a DBA run 'lockwatch fence install', which mends it.")),
                    List.of(new Page.Step("See its state:", commands.fenceStatus(data.source()))));
        }
        if (zombie.isEmpty()) {
            return text(
                    "lockwatch cannot watch " + data.source(),
                    List.of(fact("Cause", data.reason()), fact("Effect", "Zombies may go unreported and unreleased.")),
                    List.of(new Page.Step("See whether it can be reached now:", commands.lockwatch("scan"))));
        }
        Judged judged = zombie.get();
        Lock lock = data.lock();
        String title = lock == null || lock.redisson() != null
                ? name(judged) + " on " + data.source() + " is "
                        + judged.verdict().wireName()
                : tables(lock) + (lock.waiters() > 0 ? " is blocked by " : " is locked by ")
                        + judged.verdict().wireName() + " " + name(judged) + " on " + data.source();
        Remedy remedy = Remedy.of(judged, commands);
        List<Map.Entry<String, String>> facts = new ArrayList<>(details(event, judged, whyNotReleased(event, judged)));
        facts.add(fact("To do", remedy.toDo()));
        return text(title, facts, remedy.steps());
    }

    Page.Text resolved(Event opening, Event closing) {
        return text(
                "Resolved: " + incident(opening).title(),
                List.of(
                        fact(
                                "How",
                                closing.is(EventType.RELEASE_DONE)
                                        ? released(closing)
                                        : closing.data().reason()),
                        fact("Open for", between(opening.time(), closing.time()))),
                List.of());
    }

    Page.Text notice(Event release, Lock lock) {
        return text(
                "Released " + lock.verdict().wireName() + " " + name(lock)
                        + (lock.redisson() == null ? " on " + tables(lock) : "") + " (" + lock.source() + ")",
                details(release, lock, released(release)),
                List.of());
    }

    Page.Text fenceChanged(Event event) {
        EventData data = event.data();
        return text(
                "The fence on " + data.source() + " has been changed",
                List.of(fact("Change", data.reason())),
                List.of(new Page.Step("See its state:", commands.fenceStatus(data.source()))));
    }

    Page.Text overwrite(Event event) {
        EventData data = event.data();
        boolean lost = event.is(EventType.COMMIT_LOST);
        Page.Step audit = new Page.Step(
                "See what the table no longer has, and how to get it back:",
                ShellCommands.audit(requireNonNull(data.overwritten()), requireNonNull(data.by())));
        return text(
                overwriteTitle(event),
                List.of(
                        fact("Table", data.table()),
                        fact("Overwritten", data.overwritten()),
                        fact("By", data.by()),
                        fact("Owner", data.owner()),
                        fact("Evidence", data.reason()),
                        fact("To do", lost ? "Remove no orphan files of this table until the data is back." : null)),
                lost
                        ? List.of(
                                audit,
                                new Page.Step(
                                        "Once the data is back or given up, end this incident:",
                                        commands.acknowledge(IncidentKeys.of(event))))
                        : List.of(audit));
    }

    Page.Text acknowledged(Event event) {
        EventData data = event.data();
        return text(
                "Resolved: " + overwriteTitle(event),
                List.of(
                        fact("How", "Acknowledged by " + data.caller() + ": " + data.reason()),
                        fact("Open for", between(data.openedAt(), event.time()))),
                List.of());
    }

    Page.Step endOfEach(String incident) {
        return new Page.Step("Then end this incident:", commands.acknowledge(incident));
    }

    Page.Text repeatOffender(Event latest, Judged zombie, String offender) {
        String named = zombie instanceof Lock lock && lock.redisson() != null
                ? offender.replaceFirst("^table", "key")
                : offender;
        return text(
                "Repeat offender: " + named + " on " + zombie.source() + " has left " + RepeatOffenders.STRIKES
                        + " zombies within an hour",
                details(
                        latest,
                        zombie,
                        "Sends no more notices of its releases until it has been quiet for an hour. Find out why its writers "
                                + (zombie.holder().liveness() == Liveness.DEAD
                                        ? "die."
                                        : "stop while they hold a lock.")),
                List.of());
    }

    /** For the pages that were folded into one. Without members, it says that a burst's incidents are over. */
    Page.Text burst(Page first, List<Page> members) {
        String source = first.labels().source();
        List<Map.Entry<String, String>> facts = new ArrayList<>(List.of(
                fact("Owner", first.labels().owner()),
                fact("Cause", first.event().data().judged().map(PageText::cause).orElse(null))));
        if (members.isEmpty()) {
            return text("Resolved: a burst of zombies on " + source, facts, List.of());
        }
        String more = members.size() + " more "
                + switch (first.kind()) {
                    case OPENED -> "stuck";
                    case UPDATED -> "changed";
                    case RESOLVED -> "resolved";
                    case NOTICE -> "released";
                    case REPEAT_OFFENDER -> "from repeat offenders";
                };
        List<String> tables = members.stream()
                .flatMap(page -> page.labels().tables().stream())
                .distinct()
                .toList();
        Page.Text example = members.get(members.size() - 1).text();
        facts.add(fact(
                "Tables",
                tables.stream().limit(TABLES_IN_BURST).collect(Collectors.joining(", "))
                        + (tables.size() > TABLES_IN_BURST
                                ? ", and " + (tables.size() - TABLES_IN_BURST) + " more"
                                : "")));
        facts.add(fact("For example", example.title() + ". " + example.facts().getOrDefault("lockwatch", "")));
        return text(
                "A burst of zombies on " + source + ": " + more,
                facts,
                first.kind() == Page.Kind.OPENED
                        ? List.of(new Page.Step("List them all:", commands.lockwatch("scan")))
                        : List.of());
    }

    private static String overwriteTitle(Event event) {
        EventData data = event.data();
        return data.table() + " on " + data.source()
                + (event.is(EventType.COMMIT_REVERTED) ? " was rolled back by " : " has lost ")
                + data.lost() + (Objects.equals(data.lost(), 1) ? " commit" : " commits");
    }

    private static List<Map.Entry<String, String>> details(Event event, Judged judged, String action) {
        EventData data = event.data();
        Holder holder = judged.holder();
        Lock lock = data.lock();
        Instant since = lock != null ? lock.acquiredAt() : ((Transaction) judged).startedAt();
        return List.of(
                fact(lock != null && lock.redisson() != null ? "Key" : "Table", lock == null ? null : tables(lock)),
                since == null
                        ? fact("Silent for", between(judged.lastHeartbeat(), event.time()))
                        : fact("Held for", between(since, event.time())),
                fact("Waiting", lock == null ? null : waiting(lock, requireNonNullElse(data.waiting(), List.of()))),
                fact(
                        "Holder",
                        lock != null && lock.redisson() != null
                                ? holder.agent()
                                        + (holder.host().isEmpty()
                                                ? ", which has announced no host"
                                                : " on host " + holder.host())
                                : holder.user() + " on host " + holder.host()
                                        + (holder.agent() == null ? "" : ", agent " + holder.agent())),
                fact("Pod", Objects.toString(holder.pod(), null)),
                fact("Job", holder.job()),
                fact("Process", process(holder.signature())),
                fact("Owner", data.owner()),
                fact("Evidence", judged.why()),
                fact("Cause", cause(judged)),
                fact("lockwatch", action));
    }

    private static @Nullable String process(@Nullable Signature signature) {
        return signature == null
                ? null
                : "pid " + signature.pid() + ", started at " + signature.startedAt()
                        + (signature.application() == null ? "" : ", in YARN's " + signature.application())
                        + (signature.iceberg() == null ? "" : ", with Iceberg " + signature.iceberg());
    }

    private static @Nullable String cause(Judged judged) {
        if (judged.certainty() == null) {
            return judged.cause();
        }
        return judged.cause() + (judged.certainty() == Certainty.PROOF ? " (proven)" : " (suspected, not proven)");
    }

    private static String whyNotReleased(Event event, Judged zombie) {
        Withheld withheld = zombie.withheld();
        if (event.is(EventType.RELEASE_FAILED)) {
            return "Tried to release it, and failed: " + event.data().reason();
        }
        return withheld == null
                ? "Kept it, since nothing proves the holder dead."
                : "Did not release it: " + withheld.explanation() + " (" + withheld.wireName() + ").";
    }

    private static String released(Event release) {
        EventData data = release.data();
        if (data.caller() != null) {
            return "Released by " + data.caller() + ": " + data.reason();
        }
        Judged zombie = data.judged().orElseThrow();
        if (Remedy.restsOnSilenceAlone(zombie)) {
            return "Released it, although its holder's death was not proven. Unless the fence guards the table, a holder"
                    + " that wakes can overwrite later commits: make sure that " + Remedy.processOf(zombie)
                    + " has ended.";
        }
        if (zombie.verdict() == Verdict.OVERDUE) {
            return "Released it without proof of a death, because the fence guards the table."
                    + " If its writer lives, it retries its commit. Nobody has to act.";
        }
        return zombie.verdict() == Verdict.ABANDONED
                ? "Aborted the transaction, although its client's death was not proven. If it lives, its work fails."
                : "Released it. Nobody has to act.";
    }

    private static String waiting(Lock lock, List<Waiter> first) {
        if (lock.waiters() == 0) {
            return "nobody yet";
        }
        if (lock.redisson() != null) {
            return lock.waiters()
                    + (lock.redisson().kind() == RedissonLock.Kind.FAIR
                            ? " in its queue"
                            : lock.waiters() == 1
                                    ? " client, with any number of threads"
                                    : " clients, each with any number of threads");
        }
        return lock.waiters() + ": "
                + first.stream()
                        .map(waiter -> waiter.user() + " on " + waiter.host())
                        .collect(Collectors.joining(", ")) + (lock.waiters() > first.size() ? ", and more" : "");
    }

    private static String tables(Lock lock) {
        List<String> names =
                lock.targets().stream().map(Target::qualifiedName).distinct().toList();
        return String.join(", ", names.subList(0, Math.min(TABLES_NAMED, names.size())))
                + (names.size() > TABLES_NAMED ? " and more" : "");
    }

    private static String name(Judged judged) {
        return (judged instanceof Lock ? "lock " : "transaction ") + judged.id();
    }

    private static @Nullable String between(@Nullable Instant from, Instant to) {
        return from == null ? null : Ages.of(to.toEpochMilli() - from.toEpochMilli());
    }

    private static Map.Entry<String, String> fact(String label, @Nullable String value) {
        return Map.entry(label, requireNonNullElse(value, ""));
    }

    /** The one place where untrusted text loses its line breaks and escape sequences. */
    private static Page.Text text(String title, List<Map.Entry<String, String>> facts, List<Page.Step> steps) {
        Map<String, String> stated = new LinkedHashMap<>();
        facts.stream()
                .filter(fact -> !fact.getValue().isEmpty())
                .forEach(fact -> stated.put(fact.getKey(), Printable.of(fact.getValue())));
        return new Page.Text(Printable.of(title), stated, steps);
    }
}
