package io.lockwatch.app;

import io.lockwatch.core.release.Release;
import io.lockwatch.core.release.ReleasePool;
import io.lockwatch.core.release.Releaser.Attempt;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.plugin.ConfiguredSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Runs a burst's releases side by side, on a few connections that are opened for it. */
final class SourcePool implements ReleasePool, AutoCloseable {
    /** Small, so that the metastore's own calls do not have to wait for lockwatch's. */
    private static final int SIZE = 4;

    /** Each part takes a look of its own, which costs as much as a few deletes. */
    private static final int SMALLEST_PART = 8;

    private static final long IDLE_SECONDS = 5;

    private final Source own;
    private final boolean opensMany;
    private final ThreadLocal<Source> ofThread;
    private final ThreadPoolExecutor threads;

    /** A few releases use the watcher's own source, and so do all if no more can be opened. */
    SourcePool(Source own, ConfiguredSource configured, Ticker ticker) {
        this.own = own;
        opensMany = configured.opensMany();
        ofThread = ThreadLocal.withInitial(() -> configured.open(ticker));
        threads = new ThreadPoolExecutor(
                SIZE, SIZE, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                    Thread thread = new Thread(() -> runAndClose(work), "release-" + configured.name());
                    thread.setDaemon(true);
                    return thread;
                });
        threads.allowCoreThreadTimeOut(true);
    }

    @Override
    public List<Attempt> runAll(List<Release> releases, BiFunction<List<Release>, Source, List<Attempt>> steps) {
        int parts = Math.min(SIZE, releases.size() / SMALLEST_PART);
        if (parts <= 1 || !opensMany) {
            return steps.apply(releases, own);
        }
        List<CompletableFuture<List<Attempt>>> running = IntStream.range(0, parts)
                .mapToObj(i -> releases.subList(i * releases.size() / parts, (i + 1) * releases.size() / parts))
                .map(part -> CompletableFuture.supplyAsync(() -> steps.apply(part, ofThread.get()), threads))
                .toList();
        // Even if one throws, all must have ended before the watcher touches its board again.
        CompletableFuture.allOf(running.toArray(CompletableFuture[]::new)).join();
        return running.stream().flatMap(part -> part.join().stream()).toList();
    }

    @Override
    public void close() {
        threads.shutdown();
        own.close();
    }

    private void runAndClose(Runnable work) {
        try {
            work.run();
        } finally {
            ofThread.get().close();
        }
    }
}
