package io.lockwatch.catalog;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;

/** Finds the lock at the head of a table's queue, and describes it for the error message. */
final class Blocker {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Blocker() {}

    /**
     * @param locks all locks in the table's database
     * @param ownId the id of our own waiting request. Its heartbeat is fresh, so it tells the metastore's time.
     * @param localNow used as the time if that request is not among the locks
     */
    static Optional<String> among(List<ShowLocksResponseElement> locks, String table, long ownId, long localNow) {
        long now = locks.stream()
                .filter(lock -> lock.getLockid() == ownId)
                .mapToLong(ShowLocksResponseElement::getLastheartbeat)
                .findFirst()
                .orElse(localNow);
        return locks.stream()
                .filter(lock -> lock.getLockid() < ownId && blocksCommitTo(lock, table))
                .min(Comparator.comparingLong(ShowLocksResponseElement::getLockid))
                .map(lock -> describe(lock, now));
    }

    /** Escapes control characters: another client chose its host, user and agent, and could forge lines in our log. */
    static String printable(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(match -> String.format("\\\\u%04x", match.group().codePointAt(0)));
    }

    /** A commit's lock is exclusive, so all blocks it but a shared read of the database itself. */
    private static boolean blocksCommitTo(ShowLocksResponseElement lock, String table) {
        return lock.isSetTablename()
                ? lock.getTablename().equalsIgnoreCase(table)
                : lock.getType() != LockType.SHARED_READ;
    }

    private static String describe(ShowLocksResponseElement lock, long now) {
        String state = lock.getState() == LockState.ACQUIRED
                ? "held for " + age(now - lock.getAcquiredat())
                : "itself waiting";
        String heartbeat = lock.getTxnid() == 0
                ? "last heartbeat " + age(now - lock.getLastheartbeat()) + " ago"
                : "kept alive by transaction " + lock.getTxnid();
        return "It is blocked by lock " + lock.getLockid() + " of host " + lock.getHostname() + ", user "
                + lock.getUser() + ", agent " + lock.getAgentInfo() + ": " + state + ", " + heartbeat + ".";
    }

    private static String age(long millis) {
        Duration age = Duration.ofMillis(Math.max(0, millis));
        if (age.toDays() > 0) {
            return age.toDays() + "d " + age.toHoursPart() + "h";
        }
        if (age.toHours() > 0) {
            return age.toHours() + "h " + age.toMinutesPart() + "m";
        }
        return (age.toMinutes() > 0 ? age.toMinutes() + "m " : "") + age.toSecondsPart() + "s";
    }
}
