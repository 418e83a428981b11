package io.lockwatch.doctor;

import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.config.Settings;
import io.lockwatch.core.release.Mode;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.text.Ages;
import java.time.Duration;
import java.util.List;

/** What one metastore gets today for each kind of death, and the one step that would get it more. */
public record Coverage(String source, List<Outcome> deaths, String nextStep) {
    /** {@code name} is stable, for scripts. The other two are for people. */
    public record Outcome(String name, String death, String result) {}

    /**
     * What the doctor has found of a metastore.
     *
     * @param settle the wait after a proven death; zero behind the fence on Hive 4.0
     */
    record Site(MetastoreSettings metastore, boolean fenced, Duration settle) {}

    static Coverage of(Settings settings, Site site, boolean seesPods, boolean seesNodes) {
        Policy policy = settings.policy();
        boolean enforcing = settings.rulesFor(site.metastore()).enforcesAnywhere();
        boolean everywhere = settings.mode() == Mode.ENFORCE
                && site.metastore().tables().stream().allMatch(rule -> rule.mode() == Mode.ENFORCE);
        String released = everywhere ? "released " : "paged, and in enforce mode released ";
        String eligible = site.metastore().releaseOverdue().isEmpty()
                ? "if the jar has signed it"
                : "if its table is listed or the jar has signed it";
        String pagedAsSlow = "paged after " + Ages.of(policy.commitHold().toMillis()) + " if somebody waits, and kept";
        String unwitnessed = site.fenced()
                ? released + "after " + Ages.of(policy.fencedHold().toMillis()) + " " + eligible + "; else "
                        + pagedAsSlow
                : pagedAsSlow;
        String suspected =
                (site.fenced() ? released + "at once " + eligible + "; else " : "") + "paged after 5s, and kept";
        String proven = released
                + (site.settle().isZero()
                        ? "at once"
                        : "after " + Ages.of(site.settle().toMillis()));
        return new Coverage(
                site.metastore().name(),
                List.of(
                        new Outcome(
                                "container-exited",
                                "A container is killed, deleted or evicted",
                                seesPods ? proven : unwitnessed),
                        new Outcome("force-deleted", "A pod is force-deleted", seesPods ? suspected : unwitnessed),
                        new Outcome("node-lost", "A node is lost", seesPods && seesNodes ? suspected : unwitnessed),
                        new Outcome("no-witness", "A writer dies on YARN, a VM or a plain machine", unwitnessed),
                        new Outcome(
                                "leak",
                                "A live writer fails to unlock",
                                "the jar unlocks it in seconds; without the jar, "
                                        + (site.fenced()
                                                        && !site.metastore()
                                                                .releaseOverdue()
                                                                .isEmpty()
                                                ? "as for a plain machine"
                                                : pagedAsSlow))),
                nextStep(site, enforcing, seesPods, seesNodes));
    }

    private static String nextStep(Site site, boolean enforcing, boolean seesPods, boolean seesNodes) {
        if (site.metastore().login().isEmpty()) {
            return "Give lockwatch the database's url. The fence, and every release without proof, need it.";
        }
        if (!site.fenced()) {
            return "Install the fence (docs/fence.md). It makes a release safe wherever a writer runs.";
        }
        if (!enforcing) {
            return "Set mode: enforce, once you agree with the verdicts.";
        }
        if (seesPods && !seesNodes) {
            return "Let lockwatch list and watch nodes.";
        }
        if (site.metastore().releaseOverdue().isEmpty() || seesPods) {
            return "Give the writers lockwatch's catalog jar (docs/waits.md), if they lack it. With Iceberg 1.9 or later, their tables need no list.";
        }
        return "If writers run in Kubernetes, add kubernetes to the configuration.";
    }
}
