package io.lockwatch.lab.flink;

import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.node.Node;
import io.lockwatch.lab.process.TcpProxy;
import java.net.URI;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A TCP proxy between pods and a metastore. It can swallow a swap, the {@code alter_table} that makes an Iceberg commit
 * visible. That stops an unchanged writer under its lock, where it waits for a reply.
 */
final class SwapInterceptor implements AutoCloseable {
    private final AtomicBoolean armed = new AtomicBoolean();
    private final TcpProxy proxy;

    SwapInterceptor(HiveMetastore metastore) {
        proxy = new TcpProxy(Node.ADDRESS, URI.create(metastore.uri()), this::fateOf);
    }

    String uri() {
        return proxy.uri();
    }

    void swallowNextSwap() {
        armed.set(true);
    }

    boolean hasSwallowed() {
        return !armed.get();
    }

    @Override
    public void close() {
        proxy.close();
    }

    private TcpProxy.Fate fateOf(TcpProxy.Chunk chunk) {
        boolean isSwap = !chunk.isReply() && chunk.header().contains("alter_table");
        return isSwap && armed.getAndSet(false) ? TcpProxy.Fate.SWALLOW : TcpProxy.Fate.PASS;
    }
}
