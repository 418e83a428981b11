package io.lockwatch.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.lockwatch.core.World;
import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Gap;
import io.lockwatch.source.hive.commits.Swap;
import io.lockwatch.source.hive.commits.SwapBatch;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AuditorTest {
    private static final Swap STALE = new Swap(7, "00005-a.metadata.json", "00005-b.metadata.json", null);

    private final World world = new World();
    private final List<Event> journal = new ArrayList<>();
    private boolean diskFull;
    private final Auditor auditor = new Auditor("prod", this::append, id -> Optional.empty(), world);

    @Test
    void newStreamOrLeftOutSwapsAreAGapAndSilenceIsNotCoverage() throws Exception {
        auditor.offer(new SwapBatch("a", 100_000, true, List.of()));
        assertThat(auditor.coveredSince()).isPresent();
        world.pass(5_000);
        assertThat(auditor.coveredSince()).isEmpty();

        auditor.offer(new SwapBatch("b", 160_000, true, List.of()));
        auditor.offer(new SwapBatch("b", 170_000, false, List.of()));
        auditor.report(0);

        assertThat(journal)
                .extracting(
                        event -> event.data().gap().from().getEpochSecond(),
                        event -> event.data().gap().to().getEpochSecond())
                .containsExactly(tuple(98L, 162L), tuple(158L, 172L));
    }

    @Test
    void lossWaitsForTheJournalAndHoldsTheMarkBack() throws Exception {
        diskFull = true;
        auditor.offer(new SwapBatch("a", 100_000, true, List.of(STALE)));
        assertThatThrownBy(() -> auditor.report(0)).isInstanceOf(IOException.class);
        assertThat(auditor.reportedUntil()).isEmpty();

        diskFull = false;
        auditor.report(0);

        assertThat(journal)
                .extracting(Event::type, Event::subject)
                .containsExactly(tuple("io.lockwatch.commit.lost", "#7"));
        assertThat(auditor.reportedUntil()).hasValue(100_000);
    }

    @Test
    void whatDoesNotFitTheQueueBecomesAGap() throws Exception {
        auditor.offer(new SwapBatch("a", 100_000, true, Collections.nCopies(10_000, STALE)));
        auditor.offer(new SwapBatch("a", 110_000, true, List.of(STALE)));
        auditor.report(0);
        auditor.offer(new SwapBatch("a", 120_000, true, List.of()));
        auditor.report(0);

        assertThat(journal).hasSize(10_001);
        assertThat(journal.get(10_000).data().gap())
                .isEqualTo(new Gap(Instant.ofEpochSecond(98), Instant.ofEpochSecond(122)));
    }

    @Test
    void secretInALocationIsLeftOut() throws Exception {
        Swap swap = new Swap(
                7, "s3a://KEY:hunter2@lake/00005-a.metadata.json", "abfss://lake@account/00005-b.metadata.json", null);

        auditor.offer(new SwapBatch("a", 100_000, true, List.of(swap)));
        auditor.report(0);

        assertThat(journal.get(0).data())
                .extracting(EventData::overwritten, EventData::by)
                .containsExactly("s3a://lake/00005-a.metadata.json", swap.to());
    }

    private Event append(EventType type, EventData data) throws IOException {
        if (diskFull) {
            throw new IOException("No space left on device");
        }
        journal.add(Event.of("e", Instant.EPOCH, type, data));
        return journal.get(journal.size() - 1);
    }
}
