package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Row;
import io.lockwatch.events.EventType;
import io.lockwatch.events.Lock;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Verdict;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RedisServer;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What was seen of a holder outlives the process that saw it. */
class RememberedPodsIT {
    private static final Instant STARTED = Instant.now().minusSeconds(7_200);

    private final Tables tables = new Tables();
    private final String namespace = Stack.newNamespace();

    @Test
    void deletedPodsExitIsAProofAfterARestartToTheCommandAndToANewReplica() throws IOException {
        try (RedisServer redis = new RedisServer(LAB.workspace())) {
            String yaml = "policy: {settle: 200ms}\nredis: {url: '%s', lease: 2s}\n".formatted(redis.url())
                    + tables.yaml("capture: poll")
                    + Stack.watchingPods(LAB.kubernetes(), namespace);
            try (RunningLockwatch first = Stack.run(yaml)) {
                Stream.of(1, 2)
                        .forEach(id -> tables.insert(Row.lock(id, Tables.minutesAgo(1))
                                .on("a", "t" + id)
                                .from("killed")));
                tables.insert(Row.lock(3, Tables.minutesAgo(10)).from("vanishes"));
                LabPod vanishes = create("vanishes").report(ContainerReport.running("main", STARTED));
                create("killed")
                        .report(ContainerReport.oomKilled("main", STARTED, Instant.now()))
                        .forceDelete();
                first.awaitEvent(EventType.RELEASE_WITHHELD, "1");
                first.awaitEvent(EventType.RELEASE_WITHHELD, "2");
                Path stored = first.stateDir().resolve("pods.json");
                Await.until(
                        "the exit is stored",
                        () -> Files.exists(stored) && Files.readString(stored).contains("OOMKilled"));
                first.process().close();
                vanishes.forceDelete();
                create("vanishes").report(ContainerReport.oomKilled("main", STARTED, Instant.now()));

                first.restart();

                first.awaitLock("the proof", lock -> lock.id().equals("1") && lock.verdict() == Verdict.DEAD);
                assertThat(first.events()).noneMatch(event -> event.is(EventType.ZOMBIE_CLEARED));
                Stack.Result byHand = Stack.lockwatch(
                        "release",
                        "2",
                        "--reason",
                        "dead",
                        "--config",
                        first.configFile().toString());
                assertThat(byHand.out()).as(byHand.err()).startsWith("Released dead lock 2");
            }

            try (RunningLockwatch successor = Stack.run("mode: enforce\n" + yaml)) {
                successor.awaitEvent(EventType.RELEASE_DONE, "1");
                assertThat(successor.locks())
                        .singleElement()
                        .extracting(Lock::why)
                        .asString()
                        .contains("gone with no exit seen");
            }
        }
    }

    private LabPod create(String name) {
        return LAB.kubernetes().createPod(new PodName(namespace, name), List.of("main"), manifest -> {});
    }
}
