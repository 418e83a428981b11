package io.lockwatch.load;

import io.lockwatch.lab.Lab;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Started;

/** Something that goes wrong around the writers, and how it ends. */
enum Fault {
    LEADER_KILLED,
    LEADER_TERMINATED,
    LEADER_FROZEN,
    LEADER_DISK_FULL,
    KAFKA_FROZEN,
    REDIS_FROZEN,
    REDIS_WIPED,
    DATABASE_FROZEN,
    DATABASE_RESTARTED,
    METASTORE_FROZEN,
    API_SERVER_FROZEN;

    /** Whether the other replica should release while it lasts. */
    boolean hitsOnlyTheLeader() {
        return name().startsWith("LEADER");
    }

    /** Starts it, and returns what ends it. */
    Runnable begin(Lab lab, RunningLockwatch leader) {
        return switch (this) {
            case LEADER_KILLED, LEADER_TERMINATED -> {
                leader.process().signal(this == LEADER_KILLED ? "KILL" : "TERM");
                yield () -> {
                    leader.process().awaitExit();
                    leader.restart();
                };
            }
            case LEADER_DISK_FULL -> {
                leader.limitFileSize("1");
                yield () -> leader.limitFileSize("unlimited");
            }
            case REDIS_WIPED -> {
                lab.redis().close();
                yield lab.redis()::restart;
            }
            case DATABASE_RESTARTED -> {
                lab.mysql().close();
                yield () -> {
                    lab.mysql().restart();
                    lab.mysql().execute("RESET BINARY LOGS AND GTIDS");
                };
            }
            case LEADER_FROZEN -> freeze(leader.process());
            case KAFKA_FROZEN -> freeze(lab.kafka().server());
            case REDIS_FROZEN -> freeze(lab.redis().server());
            case DATABASE_FROZEN -> freeze(lab.mysql().server());
            case METASTORE_FROZEN -> freeze(lab.metastore().server());
            case API_SERVER_FROZEN -> freeze(lab.kubernetes().server());
        };
    }

    private static Runnable freeze(Started program) {
        program.signal("STOP");
        return () -> program.signal("CONT");
    }
}
