package io.lockwatch.cli;

import io.lockwatch.app.Witnesses;
import io.lockwatch.config.Settings;
import io.lockwatch.core.board.Assessment;
import io.lockwatch.core.board.Board;
import io.lockwatch.core.board.Listings;
import io.lockwatch.core.board.SourceHealth;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.release.Role;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.verdict.SettleFrom;
import io.lockwatch.core.watch.LateCalls;
import io.lockwatch.core.witness.Witness;
import io.lockwatch.plugin.ConfiguredSource;
import io.lockwatch.plugin.Probe;
import io.lockwatch.plugin.settings.ConfigException;
import io.lockwatch.plugin.support.SystemTicker;
import io.lockwatch.replicas.Pause;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** What a one-shot command sees of everything but its sources. The witnesses are asked while the sources are being read. */
final class OneShotContext {
    private final Settings settings;
    private final Path stateDir;
    private final CompletableFuture<Witness> witness;

    OneShotContext(Settings settings, Path stateDir) {
        this.stateDir = stateDir;
        this.settings = settings;
        witness = CompletableFuture.supplyAsync(() -> Witnesses.lookOnce(settings, stateDir));
    }

    Witness witness() {
        try {
            return witness.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof ConfigException cause ? cause : e;
        }
    }

    /** Reads all of a source, and judges it. */
    Board read(ConfiguredSource configured, Source source) throws SourceException {
        Snapshot snapshot = source.readAll();
        Board board = boardFor(configured, source);
        board.replaceAll(snapshot);
        new LateCalls(board, source, Source.Look.REVIEW)
                .judgeAgain(board.readModel().read(Listings::blockers).stream()
                        .filter(Assessment::needsTableCheck)
                        .toList());
        return board;
    }

    /** An empty board that judges as the service's would. */
    Board boardFor(ConfiguredSource configured, Source source) {
        Probe probe = configured.probe(SystemTicker.INSTANCE);
        probe.round();
        boolean paused = Pause.isSetIn(stateDir, configured.name());
        SourceHealth health = new SourceHealth(witness(), () -> Role.LEADER, probe, () -> paused);
        return new Board(settings.rulesFor(configured), source, health, SettleFrom.EXIT, SystemTicker.INSTANCE);
    }
}
