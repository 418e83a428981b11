package io.lockwatch.lab;

import io.lockwatch.lab.process.Ports;
import io.lockwatch.lab.process.TcpProxy;
import java.net.URI;
import java.util.concurrent.atomic.AtomicReference;

/** A TCP proxy before a metastore that can lose the reply to one {@code alter_table}, as a network would. */
public final class ReplyDropper implements AutoCloseable {
    private final AtomicReference<Runnable> meanwhile = new AtomicReference<>();
    private final TcpProxy proxy;

    public ReplyDropper(HiveMetastore metastore) {
        proxy = new TcpProxy(Ports.LOOPBACK, URI.create(metastore.uri()), this::fateOf);
    }

    public String uri() {
        return proxy.uri();
    }

    /** The next swap lands. Then the action runs, and then the connection is cut without a reply. */
    public void dropNextReplyAfter(Runnable action) {
        meanwhile.set(action);
    }

    @Override
    public void close() {
        proxy.close();
    }

    private TcpProxy.Fate fateOf(TcpProxy.Chunk chunk) {
        Runnable action = chunk.isReply() && chunk.header().contains("alter_table") ? meanwhile.getAndSet(null) : null;
        if (action == null) {
            return TcpProxy.Fate.PASS;
        }
        action.run();
        return TcpProxy.Fate.CUT;
    }
}
