package io.lockwatch.alerts;

import io.lockwatch.events.Action;
import io.lockwatch.events.Judged;
import io.lockwatch.events.Liveness;
import io.lockwatch.events.Lock;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Transaction;
import io.lockwatch.events.Withheld;
import io.lockwatch.events.text.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The commands that a page suggests. */
final class NextSteps {
    private final String sourceFlags;

    private final String journalFlag;

    /** The paths are the service's own. A relative state directory would be another one wherever the command is pasted. */
    NextSteps(Path configFile, Path stateDir) {
        journalFlag = stateDir.isAbsolute()
                ? ""
                : " --state-dir " + quoted(stateDir.toAbsolutePath().toString());
        sourceFlags = " --config " + quoted(configFile.toString());
    }

    List<Page.Step> forBlindness() {
        return List.of(new Page.Step("See whether it can be reached now:", "lockwatch scan" + sourceFlags));
    }

    static List<Page.Step> forOverwrite(String overwritten, String by) {
        return List.of(new Page.Step(
                "See what the table no longer has, and how to get it back:",
                "lockwatch audit -- " + quoted(overwritten) + " " + quoted(by)));
    }

    List<Page.Step> forZombie(Judged zombie) {
        List<Page.Step> steps = new ArrayList<>();
        PodName pod = zombie.holder().pod();
        if (pod != null && zombie.holder().liveness() == Liveness.ALIVE) {
            steps.add(new Page.Step(
                    "See what the holder is doing:",
                    "kubectl -n " + quoted(pod.namespace()) + " logs " + quoted(pod.name())
                            + " --all-containers --tail=50"));
        }
        steps.add(lastStep(zombie));
        return steps;
    }

    private Page.Step lastStep(Judged zombie) {
        if (zombie instanceof Transaction) {
            return new Page.Step(
                    "Only once its client has stopped for good, abort it:",
                    "beeline -e " + quoted("ABORT TRANSACTIONS " + zombie.id()));
        }
        Withheld withheld = zombie.withheld();
        if (withheld == Withheld.UNREADABLE_ROW || withheld == Withheld.READ_REPLICA) {
            return new Page.Step(
                    "lockwatch will not release this, even when asked. Look at it:",
                    "lockwatch scan --json" + sourceFlags);
        }
        // A key that looks like a flag goes last.
        boolean dashed = zombie.id().startsWith("-");
        String last = dashed ? " -- " + quoted(zombie.id()) : "";
        String release = "lockwatch release" + (dashed ? "" : " " + quoted(zombie.id())) + " --source "
                + quoted(zombie.source())
                + sourceFlags + journalFlag
                + (zombie instanceof Lock lock && lock.redisson() != null
                        ? " --holder " + quoted(String.valueOf(lock.holder().agent()))
                        : "");
        if (zombie.action() == Action.RELEASE && (withheld == null || !withheld.castsDoubt())) {
            return new Page.Step(
                    "Release it:", release + " --reason " + zombie.verdict().wireName() + last);
        }
        return new Page.Step(
                zombie instanceof Lock lock && lock.redisson() != null
                        ? "Only if its holder no longer works under it, or two may:"
                        : "Only once the writer has stopped for good, or a commit may be lost:",
                release + " --force --reason 'the writer has stopped'" + last);
    }

    private static String quoted(String word) {
        return word.matches("[\\w./=-]+") ? word : "'" + Printable.of(word).replace("'", "'\\''") + "'";
    }
}
