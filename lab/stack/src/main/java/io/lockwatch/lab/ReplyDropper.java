package io.lockwatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.IOUtils;

/** A TCP proxy before a metastore that can lose the reply to one {@code alter_table}, as a network would. */
public final class ReplyDropper implements AutoCloseable {
    private final ServerSocket listener;
    private final int upstreamPort;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicReference<Runnable> meanwhile = new AtomicReference<>();

    public ReplyDropper(HiveMetastore metastore) {
        upstreamPort = URI.create(metastore.uri()).getPort();
        listener = LabException.call(
                "Cannot listen", () -> new ServerSocket(Ports.free(), 0, InetAddress.getLoopbackAddress()));
        threads.execute(this::accept);
    }

    public String uri() {
        return "thrift://" + Ports.LOOPBACK + ":" + listener.getLocalPort();
    }

    /** The next swap lands. Then the action runs, and then the connection is cut without a reply. */
    public void dropNextReplyAfter(Runnable action) {
        meanwhile.set(action);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(listener);
        sockets.forEach(IOUtils::closeQuietly);
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), upstreamPort);
                sockets.addAll(List.of(client, server));
                threads.execute(() -> pump(client, server, false));
                threads.execute(() -> pump(server, client, true));
            }
        } catch (IOException closed) {
            IOUtils.closeQuietly(listener);
        }
    }

    private void pump(Socket from, Socket to, boolean replies) {
        byte[] buffer = new byte[1 << 16];
        try (from;
                to) {
            for (int length = from.getInputStream().read(buffer);
                    length > 0;
                    length = from.getInputStream().read(buffer)) {
                // A thrift reply starts with the name of its call.
                boolean isSwap = replies && new String(buffer, 0, Math.min(length, 32), UTF_8).contains("alter_table");
                Runnable action = isSwap ? meanwhile.getAndSet(null) : null;
                if (action != null) {
                    action.run();
                    return;
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException hungUp) {
            sockets.removeAll(List.of(from, to));
        }
    }
}
