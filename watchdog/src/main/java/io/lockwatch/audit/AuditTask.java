package io.lockwatch.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.core.release.Journal;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.source.hive.Databases;
import io.lockwatch.source.hive.commits.FenceState;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.support.RepeatingTask;
import io.lockwatch.support.StateFile;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Journals what one metastore's audit finds, keeps how far it has come, and looks at the fence now and then. */
public final class AuditTask implements RepeatingTask {
    private static final Logger LOG = LoggerFactory.getLogger(AuditTask.class);
    private static final Duration SAVE_INTERVAL = Duration.ofSeconds(10);
    private static final Duration FENCE_INTERVAL = Duration.ofSeconds(30);
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    record Watermark(int format, long until) {}

    private final String source;
    private final JdbcMetastore database;
    private final Auditor auditor;
    private final StateFile<Watermark> file;
    private final Ticker ticker;
    private volatile FenceState fence =
            FenceState.without(FenceState.Kind.ABSENT, "The fence has not been looked at yet.");
    private volatile boolean seesCommitsInFlight = true;
    private long saved;
    private long saveAt = Long.MIN_VALUE;
    private long lookAt = Long.MIN_VALUE;

    public AuditTask(MetastoreSettings metastore, Path stateDir, Journal journal, Ticker ticker) throws IOException {
        this.ticker = ticker;
        source = metastore.name();
        database = Databases.open(metastore, ticker);
        auditor = new Auditor(source, journal, database::tableWithId, ticker);
        file = new StateFile<>(
                stateDir.resolve("audit").resolve(URLEncoder.encode(source, UTF_8) + ".json"), Watermark.class);
        file.read().map(Watermark::until).ifPresent(auditor::resumeFrom);
    }

    public Auditor auditor() {
        return auditor;
    }

    public FenceState fence() {
        return fence;
    }

    public boolean seesCommitsInFlight() {
        return seesCommitsInFlight;
    }

    @Override
    public Duration round() throws InterruptedException {
        if (ticker.millis() >= lookAt) {
            lookAtFence();
        }
        try {
            auditor.report(PATIENCE.toMillis());
        } catch (IOException e) {
            // The journal says so itself.
            return PATIENCE;
        }
        if (ticker.millis() >= saveAt) {
            save();
        }
        return Duration.ZERO;
    }

    @Override
    public void finish() {
        save();
        database.close();
    }

    private void lookAtFence() {
        lookAt = ticker.millis() + FENCE_INTERVAL.toMillis();
        try {
            FenceState now = database.fence();
            if (now.state() != fence.state()) {
                LOG.atLevel(now.state() == FenceState.Kind.PROVEN ? Level.INFO : Level.WARN)
                        .log("{}: {}", source, now.detail());
            }
            fence = now;
            boolean sees = database.seesCommitsInFlight();
            if (seesCommitsInFlight && !sees) {
                LOG.warn(
                        "{}: lockwatch cannot look for a commit in flight, so settle is 30 s by default. Looking takes SELECT on TABLE_PARAMS, TBLS and DBS, and on MySQL 8.0.22.",
                        source);
            }
            seesCommitsInFlight = sees;
        } catch (SourceException e) {
            LOG.debug("The fence cannot be read; the watcher reports why");
        }
    }

    /** A mark that is too old makes the next gap too long, which is the safe side. */
    private void save() {
        long until = auditor.reportedUntil().orElse(saved);
        if (until != saved) {
            saveAt = ticker.millis() + SAVE_INTERVAL.toMillis();
            try {
                file.write(new Watermark(1, until));
                saved = until;
            } catch (IOException e) {
                LOG.debug("The audit's mark cannot be written", e);
            }
        }
    }
}
