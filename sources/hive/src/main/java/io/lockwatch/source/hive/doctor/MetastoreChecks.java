package io.lockwatch.source.hive.doctor;

import io.lockwatch.core.board.Rules;
import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.plugin.Check;
import io.lockwatch.plugin.Checklist;
import io.lockwatch.plugin.Coverage;
import io.lockwatch.plugin.FenceState;
import io.lockwatch.plugin.Sight;
import io.lockwatch.plugin.Site;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.source.hive.jdbc.Inspection;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.source.hive.locks.Databases;
import io.lockwatch.source.hive.locks.HiveSource;
import io.lockwatch.source.hive.settings.DatabaseKind;
import io.lockwatch.source.hive.settings.DatabaseLogin;
import io.lockwatch.source.hive.settings.HiveSite;
import io.lockwatch.source.hive.settings.MetastoreSettings;
import io.lockwatch.source.hive.survey.Surveyor;
import io.lockwatch.source.hive.thrift.ServerVersion;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs one metastore's checks, as far as its settings let each see. */
public final class MetastoreChecks {
    private static final String NO_DATABASE = "The database is not at hand.";
    private static final String GIVE_DATABASE = "Give its url, with the grants in docs/install.md.";

    private final Site rest;
    private final Rules rules;
    private final MetastoreSettings metastore;
    private final Checklist report;
    private final List<MetastoreInstance> instances = new ArrayList<>();
    private final List<InetSocketAddress> answering = new ArrayList<>();
    private Optional<Snapshot> rows = Optional.empty();
    private Optional<ServerVersion> schemaVersion = Optional.empty();
    private Optional<List<Inspection.LockFreeTable>> lockFree = Optional.empty();
    private HousekeeperChecks.AcidUse acid = HousekeeperChecks.AcidUse.UNKNOWN;
    private boolean seesCommitsInFlight;
    private Optional<String> blindSpot = Optional.empty();
    private FenceState fence = FenceState.without(FenceState.Kind.ABSENT, NO_DATABASE);

    public MetastoreChecks(MetastoreSettings metastore, Site rest, Checklist report) {
        this.rest = rest;
        this.metastore = metastore;
        rules = metastore.rules(rest);
        this.report = report;
    }

    /** The file stands in for instances that cannot be asked. Returns what writers get, if the locks could be read. */
    public Optional<Coverage> run(Optional<HiveSite> site, Sight sight, boolean probe) {
        metastore.login().ifPresent(login -> report.require("database", () -> examineDatabase(login)));
        examineThrift(site);
        if (rows.isPresent()) {
            Surveyor surveyor = new Surveyor(metastore.reachedBy(metastore.login(), answering), site);
            SurveyChecks.of(surveyor.ofDatabase(rules.policy()).and(surveyor.ofSettings(rest)))
                    .forEach(report::add);
        }
        if (instances.isEmpty() && site.isPresent()) {
            schemaVersion
                    .map(version -> MetastoreInstance.describedBy(site.get(), version))
                    .filter(instance -> !instance.restsOnUnknownDefaults())
                    .ifPresent(instances::add);
        }
        rows.ifPresent(read -> report.add(ClockCheck.of(read, metastore.access(), SystemTicker.epochOffset())));
        rows.ifPresent(read -> report.add(SettleCheck.of(rules.policy(), metastore, seesCommitsInFlight, blindSpot)));
        rows.ifPresent(read -> report.add(SignatureCheck.of(read, metastore.releaseOverdue())));
        examineHousekeeper();
        examineCommits(probe ? probe() : Optional.empty());
        if (rules.policy().releaseOnSilence()
                || rules.tables().stream().anyMatch(rule -> rule.policy().releaseOnSilence())) {
            report.add(Check.warn(
                    "release-on-silence",
                    "On " + metastore.name()
                            + ", silence alone frees a lock. A holder that was only suspended then loses a commit, or breaks its table.",
                    "Remove release-on-silence, and install the fence: it frees a table sooner, and safely."));
        }
        TableCheck unfenced =
                seesCommitsInFlight && !metastore.thrift().isEmpty() ? TableCheck.PLAIN : TableCheck.UNSEEN;
        return rows.map(read -> new Prospects(
                        metastore, rules, read.version(), fence.state() == FenceState.Kind.PROVEN, unfenced)
                .given(sight));
    }

    private boolean examineDatabase(DatabaseLogin login) throws SourceException {
        try (Inspection inspection = new Inspection(Databases.dialectOf(login), login);
                JdbcMetastore database = Databases.open(metastore, SystemTicker.INSTANCE)) {
            DatabaseChecks checks = new DatabaseChecks(metastore, inspection);
            String product = inspection.product();
            report.add(new GrantCheck(metastore, inspection).run(rules.enforcesAnywhere()));
            Snapshot read = database.readAll();
            rows = Optional.of(read);
            String schema = inspection
                    .schemaVersion()
                    .orElse(
                            switch (read.version()) {
                                case V2_3 -> "2.3";
                                case V3_1 -> "3.1";
                                case V4 -> MetastoreInstance.ANY_4;
                            });
            schemaVersion =
                    Optional.of(new ServerVersion(read.version(), schema.replaceFirst("^(\\d+\\.\\d+)\\..*", "$1")));
            String found = product + " at " + login.address() + " has schema " + schema;
            report.add(
                    read.readOnly()
                            ? Check.fail(
                                    "database", found + ", but is read-only or a replica.", "Point url at the primary.")
                            : Check.pass("database", found + "."));
            report.add("capture", () -> checks.capture(database.changeLog()));
            if (!metastore.tables().isEmpty()) {
                report.add("rules", checks::rules);
            }
            seesCommitsInFlight = database.inspector().seesCommitsInFlight();
            blindSpot = database.inspector().blindSpot();
            fence = database.inspector().fence();
            report.add(checks.fence(fence));
            readTables(inspection);
            return true;
        }
    }

    private void readTables(Inspection inspection) {
        try {
            acid = new HousekeeperChecks.AcidUse(inspection.acidTables(), inspection.mutexes());
            lockFree = inspection.lockFreeTables();
        } catch (SourceException tooManyToReadInTime) {
            lockFree = Optional.empty();
        }
    }

    private void examineThrift(Optional<HiveSite> site) {
        for (InetSocketAddress address : metastore.addresses()) {
            report.require("thrift", () -> MetastoreInstance.asked(address, metastore.thriftSecurity()))
                    .ifPresent(instance -> {
                        instances.add(instance);
                        answering.add(address);
                        report.add(Check.pass(
                                "thrift",
                                "Hive " + instance.version().number() + " answers at " + instance.name() + "."));
                    });
        }
        if (metastore.addresses().isEmpty()) {
            report.add(Check.warn(
                    "thrift",
                    "With no thrift address, no transaction is aborted, and a metastore that is down or hangs goes unseen.",
                    site.flatMap(HiveSite::thriftObstacle).orElse("Set thrift, or pass --thrift.")));
        } else if (metastore.login().isEmpty() && !answering.isEmpty()) {
            try (HiveSource connected = new HiveSource(metastore, SystemTicker.INSTANCE)) {
                rows = report.require("thrift", connected::readAll);
            }

            report.add(Check.unknown("fence", NO_DATABASE, GIVE_DATABASE));
        }
    }

    private void examineHousekeeper() {
        HousekeeperChecks checks =
                new HousekeeperChecks(instances, rules.policy().clientHeartbeat());
        report.add(checks.runs());
        report.add(rows.map(checks::expiredLocks)
                .orElse(Check.unknown("expired-locks", "The locks cannot be read.", "Mend what fails above.")));
        report.add(checks.taskList(acid));
        report.add(checks.timeout());
        report.add(checks.pausedHolders(fence.state() == FenceState.Kind.PROVEN));
        report.add(checks.leader());
    }

    private void examineCommits(Optional<Boolean> measured) {
        // The oldest decides, since any instance may take a commit. The schema does not tell 4.0.0 from 4.0.1.
        Optional<ServerVersion> version = instances.stream()
                .filter(instance -> instance.host().isPresent())
                .map(MetastoreInstance::version)
                .min(Comparator.comparing(ServerVersion::number))
                .or(() -> schemaVersion.filter(schema -> schema.line() != HiveVersion.V4 || schema.isAtLeast(4, 1)));
        boolean onPostgres = metastore
                .login()
                .filter(login -> login.kind() == DatabaseKind.POSTGRESQL)
                .isPresent();
        CommitChecks checks = new CommitChecks(version, onPostgres, fence, measured);
        if (lockFree.isPresent() && rows.isPresent()) {
            report.add(checks.lockFree(lockFree.get()));
            report.add(checks.mixedWriters(lockFree.get(), rows.get()));
        } else {
            Stream.of(CommitChecks.LOCK_FREE, CommitChecks.MIXED)
                    .forEach(name -> report.add(Check.unknown(
                            name,
                            "The tables' properties cannot be read.",
                            "It takes the database, with SELECT on TABLE_PARAMS, TBLS and DBS.")));
        }
        report.add(checks.upgrade());
    }

    /** Whether lock-free commits are safe on every instance. */
    private Optional<Boolean> probe() {
        Set<Check.Status> outcomes = EnumSet.noneOf(Check.Status.class);
        if (answering.isEmpty()) {
            report.add(Check.unknown(
                    "probe-lock-free", "The probe runs through the metastore.", "Give a thrift address that answers."));
        }
        for (InetSocketAddress address : answering) {
            Optional<Check> check =
                    report.require("probe-lock-free", () -> CommitExperiment.run(address, metastore, report));
            check.ifPresent(report::add);
            outcomes.add(check.map(Check::status).orElse(Check.Status.COULD_NOT_CHECK));
        }
        return outcomes.contains(Check.Status.FAIL)
                ? Optional.of(false)
                : Optional.of(true).filter(unused -> outcomes.equals(Set.of(Check.Status.PASS)));
    }
}
