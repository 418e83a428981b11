package io.lockwatch.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.alerts.Page.Kind;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventJson;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Holder;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.LockType;
import io.lockwatch.events.Target;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.Withheld;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BurstsTest {
    private static final PageText PAGE_TEXT =
            new PageText(ShellCommands.of(List.of("--config", "/etc/lockwatch.yaml"), Path.of("/state")));

    private final Incidents incidents = new Incidents(Incidents.Memory.EMPTY, PAGE_TEXT, page -> true);
    private final List<Page> sent = new ArrayList<>();
    private Bursts bursts = empty(Bursts.Audience.PAGER);
    private Instant now = Instant.parse("2026-12-08T03:00:00Z");
    private String owner = "team-a";
    private Verdict verdict = Verdict.DEAD;
    private Withheld withheld = Withheld.OBSERVE_MODE;

    @Test
    void firstIncidentsGoOutAtOnceAndTheRestAreOneUntilTheLastHasEnded() {
        happen(EventType.ZOMBIE_DETECTED, 1, 300);
        assertThat(sent)
                .extracting(Page::key)
                .containsExactly("lockwatch/prod/lock/1", "lockwatch/prod/lock/2", "lockwatch/prod/lock/3");

        pass(5);
        Page burst = sent.get(3);
        assertThat(burst.text().title()).isEqualTo("A burst of zombies on prod: 297 more stuck");
        assertThat(burst.text().body()).contains("Owner: team-a", "sales.t4, ", "and 282 more", "the mode is observe");

        happen(EventType.ZOMBIE_CLEARED, 1, 299);
        pass(5);
        happen(EventType.ZOMBIE_CLEARED, 300, 300);
        pass(5);
        assertThat(sent)
                .hasSize(9)
                .filteredOn(page -> page.key().equals(burst.key()))
                .extracting(Page::kind)
                .containsExactly(Kind.OPENED, Kind.UPDATED, Kind.RESOLVED);
    }

    @Test
    void noticesBecomeOneMessage() {
        bursts = empty(Bursts.Audience.CHAT);
        withheld = null;

        happen(EventType.RELEASE_DONE, 1, 300);
        pass(5);
        pass(60);

        assertThat(sent)
                .hasSize(4)
                .last()
                .extracting(page -> page.text().title())
                .isEqualTo("A burst of zombies on prod: 297 more released");
        assertThat(bursts.heldBack()).isZero();
    }

    @Test
    void burstThatNeverPausesIsStillAnnounced() {
        for (int id = 1; id <= 40; id++) {
            happen(EventType.ZOMBIE_DETECTED, id, id);
            pass(1);
        }

        assertThat(sent).hasSize(4);
    }

    @Test
    void anotherOwnerAnotherCauseAndALaterZombieEachPageAtOnce() {
        happen(EventType.ZOMBIE_DETECTED, 1, 10);
        pass(5);
        sent.clear();

        owner = "team-b";
        happen(EventType.ZOMBIE_DETECTED, 11, 11);
        owner = "team-a";
        verdict = Verdict.STALLED;
        happen(EventType.ZOMBIE_DETECTED, 10, 10);
        verdict = Verdict.DEAD;
        now = now.plusSeconds(61);
        happen(EventType.ZOMBIE_DETECTED, 12, 12);

        assertThat(sent)
                .allMatch(page -> page.kind() == Kind.OPENED)
                .extracting(Page::key)
                .containsExactly("lockwatch/prod/lock/11", "lockwatch/prod/lock/10", "lockwatch/prod/lock/12");
    }

    @Test
    void nextProcessResolvesTheBurst() throws IOException {
        happen(EventType.ZOMBIE_DETECTED, 1, 10);
        pass(5);
        String stored = EventJson.mapper().writeValueAsString(bursts.memory());
        bursts = new Bursts(
                Bursts.Audience.PAGER,
                EventJson.mapper().readValue(stored, Bursts.Memory.class),
                incidents.firing(),
                PAGE_TEXT);
        assertThat(bursts.firing(incidents.firing())).extracting(Page::key).isEqualTo(keysOf(Kind.OPENED));

        happen(EventType.ZOMBIE_CLEARED, 1, 10);
        pass(5);

        assertThat(keysOf(Kind.RESOLVED)).hasSize(4).isEqualTo(keysOf(Kind.OPENED));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 10})
    void nextLeaderResolvesAllThatTheLastOneOpenedHoweverItWasFolded(int zombies) {
        happen(EventType.ZOMBIE_DETECTED, 1, 10);
        pass(5);
        happen(EventType.ZOMBIE_CLEARED, 1, 10 - zombies);
        bursts = empty(Bursts.Audience.SHARED_PAGER);
        bursts.take(
                incidents.firing().stream()
                        .sorted(Comparator.comparing(Page::key).reversed())
                        .toList(),
                now);

        happen(EventType.ZOMBIE_CLEARED, 1, 10);
        pass(5);

        assertThat(keysOf(Kind.RESOLVED)).containsAll(keysOf(Kind.OPENED));
    }

    @Test
    void programGetsEveryPage() {
        bursts = empty(Bursts.Audience.PROGRAM);

        happen(EventType.ZOMBIE_DETECTED, 1, 300);

        assertThat(sent).hasSize(300);
    }

    @Test
    void releaseWithoutProofKeepsItsOwnNotice() {
        bursts = empty(Bursts.Audience.CHAT);
        verdict = Verdict.ABANDONED;
        withheld = null;

        happen(EventType.RELEASE_DONE, 1, 10);

        assertThat(sent).hasSize(10);
    }

    private static Bursts empty(Bursts.Audience audience) {
        return new Bursts(audience, Bursts.Memory.EMPTY, List.of(), PAGE_TEXT);
    }

    private List<String> keysOf(Kind kind) {
        return sent.stream().filter(page -> page.kind() == kind).map(Page::key).toList();
    }

    private void pass(int seconds) {
        now = now.plusSeconds(seconds);
        sent.addAll(bursts.due(now));
    }

    private void happen(EventType type, int firstId, int lastId) {
        for (int id = firstId; id <= lastId; id++) {
            Lock lock = new Lock(
                    "prod",
                    "" + id,
                    LockState.ACQUIRED,
                    null,
                    List.of(new Target("sales", "t" + id, null, LockType.EXCLUSIVE)),
                    new Holder("tm-" + id, "etl", "Iceberg-1", Liveness.DEAD, null, null, null),
                    now,
                    now,
                    null,
                    List.of(),
                    0,
                    verdict,
                    verdict.action(),
                    withheld,
                    "Because.",
                    null,
                    verdict == Verdict.DEAD ? "container-exited" : "silence",
                    null,
                    null);
            EventData data = EventData.about("prod", lock, null, List.of()).ownedBy(owner);
            sent.addAll(bursts.take(incidents.on(Event.of("e", now, type, data)), now));
        }
    }
}
