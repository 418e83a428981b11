package io.lockwatch.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** After Ctrl-C or SIGTERM, keeps the JVM alive until this is closed, and then ends it with the status of a finding. */
final class ShutdownGuard implements AutoCloseable {
    private static final long LIMIT_SECONDS = 30;

    private final CountDownLatch said = new CountDownLatch(1);

    ShutdownGuard(Runnable onSignal) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (said.getCount() > 0) {
                onSignal.run();
                haltOnceSaid();
            }
        }));
    }

    @Override
    public void close() {
        said.countDown();
    }

    private void haltOnceSaid() {
        try {
            said.await(LIMIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Runtime.getRuntime().halt(ExitStatus.FINDING);
    }
}
