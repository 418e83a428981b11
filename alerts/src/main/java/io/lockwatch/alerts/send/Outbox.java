package io.lockwatch.alerts.send;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.resilience4j.core.IntervalFunction;
import io.lockwatch.alerts.Page;
import io.lockwatch.alerts.Severity;
import java.lang.System.Logger.Level;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends one receiver's pages: the most urgent first, but those of one incident in order. A page is retried until it is accepted, is refused, or has failed for a day. One
 * thread sends, and any thread may read the counters and the problem.
 */
public final class Outbox {
    private static final System.Logger LOG = System.getLogger(Outbox.class.getName());
    private static final Duration SHORTEST_WAIT = Duration.ofSeconds(1);
    private static final IntervalFunction BACKOFF =
            IntervalFunction.ofExponentialBackoff(SHORTEST_WAIT, 2, Duration.ofMinutes(1));
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);
    private static final Duration GIVE_UP_AFTER = Duration.ofDays(1);
    private static final Duration REMINDER_INTERVAL = Duration.ofMinutes(1);
    private static final Duration RESOLUTIONS_REPEATED_FOR = Duration.ofMinutes(5);
    private static final Duration RESEND_INTERVAL = Duration.ofMinutes(5);

    private final String name;
    private final Receiver receiver;
    private final InstantSource clock;
    private final Poster poster = new Poster();
    private final List<Page> pages = new ArrayList<>();
    private final AtomicLong retried = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private final Set<String> unheard = new HashSet<>();
    private final Map<String, Page> resolvedLately = new HashMap<>();
    private int failedAttempts;
    private @Nullable Instant failingSince;
    private Instant remindAt = Instant.MIN;
    private Instant resendAt = Instant.MIN;
    private volatile Optional<String> problem = Optional.empty();

    public Outbox(String name, Receiver receiver, InstantSource clock) {
        this.name = name;
        this.receiver = receiver;
        this.clock = clock;
    }

    public void add(List<Page> more) {
        pages.addAll(more);
    }

    public boolean isEmpty() {
        return pages.isEmpty();
    }

    public int size() {
        return pages.size();
    }

    /** Why the last attempt failed, if it did. */
    public Optional<String> problem() {
        return problem;
    }

    /** The keys of the open incidents whose last page was dropped. */
    public Set<String> unheard() {
        return Set.copyOf(unheard);
    }

    /** Takes over the pages that an earlier process dropped, since the restart may have fixed the receiver's settings. */
    public void inheritUnheard(Set<String> keys) {
        unheard.addAll(keys);
    }

    /** Every five minutes, queues those open incidents again whose last page was dropped. */
    public void resendUnheard(Supplier<List<Page>> firing) {
        if (unheard.isEmpty() || clock.instant().isBefore(resendAt)) {
            return;
        }
        List<Page> again = firing.get().stream()
                .filter(page -> unheard.contains(page.key()))
                .toList();
        unheard.clear();
        again.forEach(page -> unheard.add(page.key()));
        add(again);
    }

    /** Makes the next reminder due now. */
    public void remindSoon() {
        remindAt = Instant.MIN;
    }

    public long retried() {
        return retried.get();
    }

    public long dropped() {
        return dropped.get();
    }

    /** Tries the next page once, and returns how long to wait before the next attempt. */
    public Duration sendNext() throws InterruptedException {
        Page page = next();
        Instant now = clock.instant();
        Optional<HttpRequest> request = receiver.request(page, now);
        if (request.isEmpty()) {
            pages.remove(page);
            return Duration.ZERO;
        }
        Reply reply = poster.post(request.get(), now);
        failingSince = reply instanceof Reply.Busy ? requireNonNullElse(failingSince, now) : null;
        if (reply instanceof Reply.Busy busy
                && Stream.of(requireNonNull(failingSince), page.event().time())
                        .anyMatch(now.minus(GIVE_UP_AFTER)::isBefore)) {
            return retryLater(busy);
        }
        unheard.remove(page.key());
        resolvedLately.remove(page.key());
        if (page.kind() == Page.Kind.RESOLVED && receiver.mayIgnoreResolutions()) {
            resolvedLately.put(page.key(), page);
        }
        pages.remove(page);
        failedAttempts = 0;
        if (reply instanceof Reply.Accepted) {
            problem = Optional.empty();
        } else {
            giveUp(
                    page,
                    reply instanceof Reply.Refused refused
                            ? refused.reason()
                            : ((Reply.Busy) reply).reason() + " for a day");
        }
        return receiver.spacing();
    }

    /** Once a minute, repeats the open incidents to a receiver that would forget them, and the latest resolutions. */
    public void remind(Supplier<List<Page>> firing) throws InterruptedException {
        Instant now = clock.instant();
        if (now.isBefore(remindAt)) {
            return;
        }
        remindAt = now.plus(REMINDER_INTERVAL);
        resolvedLately.values().removeIf(page -> page.event().time().isBefore(now.minus(RESOLUTIONS_REPEATED_FOR)));
        Supplier<List<Page>> all = () -> Stream.concat(resolvedLately.values().stream(), firing.get().stream())
                .toList();
        for (HttpRequest request : receiver.reminders(all, now)) {
            if (!(poster.post(request, now) instanceof Reply.Accepted)) {
                retried.incrementAndGet();
                problem = Optional.of("A reminder of the open incidents was not accepted; trying again in a minute.");
                return;
            }
            problem = Optional.empty();
        }
    }

    private Page next() {
        String key =
                Collections.min(pages, Comparator.comparing(Outbox::urgencyOf)).key();
        return pages.stream().filter(page -> page.key().equals(key)).findFirst().orElseThrow();
    }

    /** Only a page that calls for a person can be urgent. */
    private static Severity urgencyOf(Page page) {
        return page.kind() == Page.Kind.OPENED || page.kind() == Page.Kind.UPDATED ? page.severity() : Severity.INFO;
    }

    private Duration retryLater(Reply.Busy busy) {
        retried.incrementAndGet();
        failedAttempts++;
        if (failedAttempts == 1) {
            LOG.log(Level.WARNING, "Receiver {0}: {1}; trying again.", name, busy.reason());
        }
        problem = Optional.of(busy.reason() + "; trying again.");
        Duration wait = busy.retryAfter().orElse(Duration.ofMillis(BACKOFF.apply(failedAttempts)));
        return Collections.max(List.of(SHORTEST_WAIT, Collections.min(List.of(wait, LONGEST_RETRY_AFTER))));
    }

    private void giveUp(Page page, String reason) {
        dropped.incrementAndGet();
        if (page.kind() == Page.Kind.OPENED || page.kind() == Page.Kind.UPDATED) {
            unheard.add(page.key());
            resendAt = clock.instant().plus(RESEND_INTERVAL);
        }
        problem = Optional.of(reason + "; a page was dropped. Check its settings with 'lockwatch alerts test'.");
        LOG.log(
                Level.ERROR,
                "Receiver {0}: {1} The page said: {2}",
                name,
                problem.get(),
                page.text().title());
    }
}
