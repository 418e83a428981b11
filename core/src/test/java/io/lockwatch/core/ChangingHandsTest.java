package io.lockwatch.core;

import static io.lockwatch.core.World.HOUR;
import static io.lockwatch.core.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.StandaloneLock;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.watch.ManualReleases;
import io.lockwatch.core.watch.ReleaseRequest;
import io.lockwatch.core.watch.ReleaseResult;
import io.lockwatch.events.Holder;
import io.lockwatch.events.Lock;
import io.lockwatch.events.LockState;
import io.lockwatch.events.Target;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A lock that keeps its id when the next holder takes it, as a key in Redis does. */
class ChangingHandsTest {
    private final OneKey world = new OneKey();
    private final Replica replica = new Replica(world, Replica.DEFAULTS);

    @ParameterizedTest
    @CsvSource({
        "first, 0, , true",
        "first, 1, , false",
        "second, 0, , false",
        "second, 1, second, true",
        "second, 1, first, false"
    })
    void forceReleasesOnlyTheHoldThatThePersonMeant(String holder, long later, String named, boolean released) {
        replica.runFor(0);
        Lock reported = replica.lock(1);
        world.key = new Key(holder, world.key.heartbeat() + later * SECOND);

        ReleaseResult result = force(Optional.ofNullable(named), Optional.of(reported));

        assertThat(world.key == null).isEqualTo(released);
        assertThat(result.toString().contains("changed hands since first held it"))
                .isNotEqualTo(released);
    }

    @Test
    void aReleaseWhoseReplyIsLostHasWorkedIfAnotherHolderHasTheLock() {
        world.afterLostReply = new Key("second", world.now());
        assertThat(force(Optional.empty(), Optional.empty())).isInstanceOf(ReleaseResult.Released.class);

        world.afterLostReply = world.key;
        assertThat(force(Optional.empty(), Optional.empty())).isInstanceOf(ReleaseResult.Refused.class);
    }

    private ReleaseResult force(Optional<String> holder, Optional<Lock> reported) {
        return replica.manualReleases()
                .release(
                        new ReleaseRequest(Subject.lock(1), "checked", true, "ann", holder),
                        new ManualReleases.Reported(reported, Optional.empty()));
    }

    private record Key(String agent, long heartbeat) implements StandaloneLock {
        @Override
        public Subject subject() {
            return Subject.lock(1);
        }

        @Override
        public String host() {
            return "app";
        }

        @Override
        public String user() {
            return "";
        }

        @Override
        public int waiters() {
            return 0;
        }

        @Override
        public boolean changesHands() {
            return true;
        }

        @Override
        public OptionalLong heldSince() {
            return OptionalLong.of(heartbeat);
        }

        @Override
        public Lock show(String source, Holder holder, Ruling ruling) {
            Instant since = Instant.ofEpochMilli(heartbeat);
            return new Lock(
                    source,
                    "1",
                    LockState.ACQUIRED,
                    null,
                    List.of(Target.named("key")),
                    holder,
                    since,
                    since,
                    null,
                    List.of(),
                    0,
                    ruling.verdict(),
                    ruling.action(),
                    ruling.withheld(),
                    ruling.why());
        }
    }

    private static final class OneKey extends World {
        Key key = new Key("first", now() - HOUR);
        Key afterLostReply;

        @Override
        public Snapshot readAll() {
            return new Snapshot(
                    List.of(),
                    List.of(),
                    key == null ? List.of() : List.of(key),
                    new ClockSample(now(), millis(), millis()),
                    false,
                    false,
                    0,
                    version);
        }

        @Override
        public Snapshot read(Set<Subject> subjects) {
            return readAll();
        }

        @Override
        public ReleaseMethod releaseMethod(Claim judged) {
            return new ReleaseMethod.Possible(
                    () -> {
                        key = afterLostReply;
                        if (afterLostReply != null) {
                            throw new SourceException(SourceException.Kind.UNREACHABLE, "No reply.");
                        }
                        return true;
                    },
                    true);
        }
    }
}
