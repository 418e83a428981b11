package io.lockwatch.alerts;

import io.lockwatch.events.Judged;
import io.lockwatch.events.Lock;
import io.lockwatch.events.PodName;
import io.lockwatch.events.text.Printable;
import java.nio.file.Path;

/** The command lines that pages print, quoted for a shell. None of them forces anything. */
final class ShellCommands {
    private final String configFlag;
    private final String journalFlag;

    /**
     * Takes the service's own paths. A relative state directory is printed in full, since the command may run anywhere.
     */
    ShellCommands(Path configFile, Path stateDir) {
        journalFlag = stateDir.isAbsolute()
                ? ""
                : " --state-dir " + quoted(stateDir.toAbsolutePath().toString());
        configFlag = " --config " + quoted(configFile.toString());
    }

    /** For a command that only reads, such as {@code scan}. */
    String lockwatch(String command) {
        return "lockwatch " + command + configFlag;
    }

    /** The command judges the lock again, so it is safe to paste however old the page is. */
    String release(Judged zombie, String lockId) {
        // A Redisson key that starts with a dash would be taken for a flag, so it goes last, after "--".
        boolean dashed = lockId.startsWith("-");
        return "lockwatch release" + (dashed ? "" : " " + quoted(lockId))
                + " --source " + quoted(zombie.source()) + configFlag + journalFlag
                + (zombie instanceof Lock lock && lock.redisson() != null
                        ? " --holder " + quoted(String.valueOf(lock.holder().agent()))
                        : "")
                + " --reason " + zombie.verdict().wireName()
                + (dashed ? " -- " + quoted(lockId) : "");
    }

    String fenceStatus(String source) {
        return "lockwatch fence status --source " + quoted(source) + configFlag;
    }

    String acknowledge(String incident) {
        return "lockwatch acknowledge " + quoted(incident) + configFlag
                + (IncidentKeys.isOfEach(incident) ? "" : journalFlag) + " --reason handled";
    }

    static String audit(String overwritten, String by) {
        return "lockwatch audit -- " + quoted(overwritten) + " " + quoted(by);
    }

    static String abort(String transactionId) {
        return "beeline -e " + quoted("ABORT TRANSACTIONS " + transactionId);
    }

    static String logs(PodName pod) {
        return kubectl(pod) + "logs " + quoted(pod.name()) + " --all-containers --tail=50";
    }

    static String delete(PodName pod) {
        return kubectl(pod) + "delete pod " + quoted(pod.name());
    }

    /** Kubernetes keeps a deleted pod's events for an hour, and they name its node. */
    static String events(PodName pod) {
        return kubectl(pod) + "get events -o wide --field-selector " + quoted("involvedObject.name=" + pod.name());
    }

    private static String kubectl(PodName pod) {
        return "kubectl -n " + quoted(pod.namespace()) + " ";
    }

    private static String quoted(String word) {
        return word.matches("[\\w./=-]+") ? word : "'" + Printable.of(word).replace("'", "'\\''") + "'";
    }
}
