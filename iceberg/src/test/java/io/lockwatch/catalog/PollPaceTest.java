package io.lockwatch.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PollPaceTest {
    @Test
    void headOfTheQueueAsksAtLeastEvery200MillisAndLooksAtTheQueueOnce() {
        assertThat(pausesInAMinute(0)).allMatch(pause -> pause <= 200);
        assertThat(callsInAMinute(0)).isEqualTo(pausesInAMinute(0).size() + 1);
    }

    @Test
    void fiftyWaitersTogetherMakeFewerCallsThanIfEachAskedTwiceASecond() {
        assertThat(IntStream.range(0, 50).map(PollPaceTest::callsInAMinute).sum())
                .isLessThan(50 * 2 * 60);
    }

    @Test
    void lastInALongQueueStillCountsAsPolling() {
        assertThat(pausesInAMinute(1_000)).allMatch(pause -> pause <= 3_000);
    }

    private static List<Long> pausesInAMinute(int ahead) {
        List<Long> pauses = new ArrayList<>();
        waitAMinute(ahead, pauses);
        return pauses;
    }

    private static int callsInAMinute(int ahead) {
        return waitAMinute(ahead, new ArrayList<>());
    }

    private static int waitAMinute(int ahead, List<Long> pauses) {
        PollPace pace = new PollPace();
        int calls = 0;
        for (long time = 0; time < 60_000; time += pauses.get(pauses.size() - 1)) {
            pauses.add(pace.nextPause());
            calls++;
            if (pace.wantsLookAtQueue()) {
                pace.noteWaitersAhead(ahead);
                calls++;
            }
        }
        return calls;
    }
}
