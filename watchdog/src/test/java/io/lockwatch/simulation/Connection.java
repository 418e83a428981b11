package io.lockwatch.simulation;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.HiveVersion;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.locks.TableCheck;
import io.lockwatch.core.locks.TableKind;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.MetastoreJudge;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.Target;
import io.lockwatch.events.Withheld;
import io.lockwatch.source.hive.commits.TableParameters;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@code HiveSource} does, on the simulated database. Every release is shown to the {@link Referee} first. */
final class Connection implements Source, Source.TableInspector {
    private final World world;
    private final Replica replica;
    private final Service service;
    private final Ticker ticker;
    private final Database database;
    private OptionalLong connectedSince = OptionalLong.empty();
    private int failovers;

    Connection(World world, Replica replica, Service service, Ticker ticker) {
        this.world = world;
        this.replica = replica;
        this.service = service;
        this.ticker = ticker;
        database = world.database;
    }

    @Override
    public Judge judge(Policy policy) {
        return new MetastoreJudge(policy);
    }

    @Override
    public boolean reportsItsClock() {
        return true;
    }

    @Override
    public OptionalLong connectedSince() {
        return connectedSince;
    }

    @Override
    public Snapshot readAll() throws SourceException {
        return snapshot(database.rows());
    }

    @Override
    public Snapshot read(Set<Subject> subjects) throws SourceException {
        Set<Long> ids = subjects.stream().map(Subject::id).collect(Collectors.toSet());
        Database.Rows rows = database.rows();
        return snapshot(new Database.Rows(
                rows.locks().stream().filter(row -> ids.contains(row.id())).toList(),
                rows.transactions().stream()
                        .filter(row -> ids.contains(row.id()))
                        .toList()));
    }

    @Override
    public Optional<RangeReader> rangeReader() {
        return Optional.empty();
    }

    @Override
    public Optional<TableInspector> tableInspector() {
        return Optional.of(this);
    }

    @Override
    public Map<Target, TableCheck> check(Set<Target> tables, Look look) throws SourceException {
        if (look == Look.LAST_CHECK) {
            replica.reach(ReleaseStep.BEFORE_THE_LAST_CHECK);
        }
        TableCheck found = checkTable();
        return tables.stream().collect(Collectors.toMap(table -> table, table -> found));
    }

    @Override
    public FenceNote noteReleases(List<Claim> holders) throws SourceException {
        replica.reach(ReleaseStep.BEFORE_THE_NOTE);
        requireWritable();
        long now = world.now();
        if (world.fence.isInstalled()) {
            holders.forEach(holder ->
                    world.fence.notes.add(new Fence.Note(holder.subject().id(), now)));
        }
        return kept -> kept.forEach(holder ->
                world.fence.notes.remove(new Fence.Note(holder.subject().id(), now)));
    }

    @Override
    public TableKind kindOf(Target table) {
        return database.isDown() ? TableKind.UNKNOWN : TableParameters.kindOf(world.table.parameters());
    }

    @Override
    public ReleaseMethod releaseMethod(Claim judged) {
        if (judged.subject().isTransaction() && world.site.access() == Site.Access.NO_THRIFT) {
            return new ReleaseMethod.Impossible(Withheld.NEEDS_THRIFT, "It belongs to a transaction.");
        }
        return new ReleaseMethod.Possible(() -> release(judged), true);
    }

    @Override
    public Optional<Duration> transactionTimeout() {
        return Optional.of(Duration.ofMinutes(5));
    }

    @Override
    public void checkAccess(boolean release) {}

    @Override
    public void close() {}

    private TableCheck checkTable() throws SourceException {
        requireUp();
        if (world.site.access() == Site.Access.NO_GRANTS) {
            return TableCheck.UNSEEN;
        }
        if (world.fence.isInstalled() && world.table.format == ContestedTable.Format.ICEBERG) {
            return TableCheck.FENCED;
        }
        return database.isTableBeingWritten() ? TableCheck.BEING_WRITTEN : TableCheck.PLAIN;
    }

    private boolean release(Claim judged) throws SourceException {
        Hold hold = database.hold(judged.subject().id());

        replica.reach(ReleaseStep.JUST_BEFORE_THE_DELETE);
        requireWritable();
        boolean deletes = !hold.isGone() && isUnchanged(hold, judged);
        if (deletes) {
            Referee.judgeRelease(world, replica, hold);
            database.remove(hold, Culprit.LOCKWATCH);
        } else {
            world.story.note(Sighted.DELETE_STOPPED_BY_ITS_GUARD);
        }
        if (replica.losesNextReply) {
            replica.losesNextReply = false;
            world.story.tell("the reply to the delete is lost");
            throw new SourceException(SourceException.Kind.UNREACHABLE, "No reply.");
        }
        return deletes;
    }

    private boolean isUnchanged(Hold hold, Claim judged) {
        return hold.isTransaction
                ? judged.transaction().equals(Optional.of(database.transactionOf(hold)))
                : judged.locks().get(0).first().equals(database.rowOf(hold));
    }

    private Snapshot snapshot(Database.Rows rows) throws SourceException {
        requireUp();
        if (failovers != database.failovers()) {
            failovers = database.failovers();
            connectedSince = OptionalLong.of(ticker.millis());
        }
        return new Snapshot(
                rows.locks(),
                rows.transactions(),
                List.of(),
                new ClockSample(world.now(), ticker.millis(), ticker.millis()),
                database.leadsToOldPrimary(),
                world.site.hive() != HiveVersion.V4,
                0,
                world.site.hive());
    }

    private void requireWritable() throws SourceException {
        requireUp();
        if (database.leadsToOldPrimary()) {
            throw new SourceException(SourceException.Kind.MISCONFIGURED, "The database is read-only.");
        }
    }

    private void requireUp() throws SourceException {
        if (database.isDown()) {
            throw new SourceException(SourceException.Kind.UNREACHABLE, "The database is down.");
        }
    }
}
