package io.lockwatch.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.core.release.Journal;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.source.hive.Databases;
import io.lockwatch.source.hive.commits.SwapBatch;
import io.lockwatch.source.hive.jdbc.JdbcMetastore;
import io.lockwatch.support.RepeatingTask;
import io.lockwatch.support.StateFile;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Journals what one metastore's audit finds, and stores how far it has come. */
public final class AuditTask implements RepeatingTask {
    private static final Logger LOG = LoggerFactory.getLogger(AuditTask.class);
    private static final Duration SAVE_INTERVAL = Duration.ofSeconds(10);

    private static final Duration ROUND = Duration.ofSeconds(1);

    record Watermark(int format, long until) {}

    private final JdbcMetastore database;
    private final Auditor auditor;
    private final FencePreview preview;
    private final StateFile<Watermark> file;
    private final Ticker ticker;

    private long saved;
    private long saveAt = Long.MIN_VALUE;

    public AuditTask(MetastoreSettings metastore, Path stateDir, Journal journal, Ticker ticker) throws IOException {
        this.ticker = ticker;
        String source = metastore.name();
        database = Databases.open(metastore, ticker);
        auditor = new Auditor(source, journal, database::tableWithId, ticker);
        preview = new FencePreview(stateDir, source, database::tableWithId, Instant.now());
        file = new StateFile<>(
                stateDir.resolve("audit").resolve(URLEncoder.encode(source, UTF_8) + ".json"), Watermark.class);
        file.read().map(Watermark::until).ifPresent(auditor::resumeFrom);
    }

    public Auditor auditor() {
        return auditor;
    }

    /** Takes the stream's swaps. */
    public void offer(SwapBatch batch) {
        preview.offer(batch);
        auditor.offer(batch);
    }

    @Override
    public Duration round() throws InterruptedException {

        try {
            auditor.report(ROUND.toMillis());
        } catch (IOException e) {
            // The journal says so itself.
            return ROUND;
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

    /** A mark that is too old makes the next gap too long, which is the safe side. */
    private void save() {
        long until = auditor.reportedUntil().orElse(saved);
        if (until != saved) {
            saveAt = ticker.millis() + SAVE_INTERVAL.toMillis();
            try {
                preview.save();
                file.write(new Watermark(1, until));
                saved = until;
            } catch (IOException e) {
                LOG.debug("The audit's mark cannot be written", e);
            }
        }
    }
}
