package io.lockwatch.core.watch;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Hands news from any thread to a watcher. No sender ever waits. */
public final class Inbox {
    /** A batch that does not fit is dropped; the gap in the sequence then causes a read. */
    private static final int CHANGE_LIMIT = 100_000;

    record Asked(ReleaseRequest request, CompletableFuture<ReleaseResult> answer) {}

    record News(List<ChangeBatch> batches, Set<String> hosts, List<Asked> releases) {}

    private News news = empty();
    private int queued;
    private boolean woken;

    public synchronized void offer(ChangeBatch batch) {
        if (queued < CHANGE_LIMIT) {
            news.batches().add(batch);
            queued += 1 + batch.changes().size();
        }
        wake();
    }

    public synchronized void evidenceChanged(Set<String> hostKeys) {
        news.hosts().addAll(hostKeys);
        wake();
    }

    /** A caller that stops waiting completes the answer itself; the release is then not begun. */
    public synchronized CompletableFuture<ReleaseResult> ask(ReleaseRequest request) {
        Asked asked = new Asked(request, new CompletableFuture<>());
        news.releases().removeIf(earlier -> earlier.answer().isDone());
        news.releases().add(asked);
        wake();
        return asked.answer();
    }

    public synchronized void wake() {
        woken = true;
        notifyAll();
    }

    /** Waits for news, at most that long. It may return early. */
    @SuppressWarnings("WaitNotInLoop") // The caller's loop is the loop; an early return costs one idle step.
    public synchronized void await(long millis) throws InterruptedException {
        if (!woken && millis > 0) {
            wait(millis);
        }
    }

    synchronized News take() {
        News taken = news;
        news = empty();
        queued = 0;
        woken = false;
        return taken;
    }

    private static News empty() {
        return new News(new ArrayList<>(), new HashSet<>(), new ArrayList<>());
    }
}
