package io.lockwatch.lab.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.node.Node;
import io.lockwatch.lab.process.LabException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.IOUtils;

/**
 * A TCP proxy between pods and a metastore. It can swallow a swap, the {@code alter_table} that makes an Iceberg commit
 * visible. That stops an unchanged writer under its lock, where it waits for a reply.
 */
final class SwapInterceptor implements AutoCloseable {
    /** A thrift message has the name of its call within this many bytes. */
    private static final int HEADER_BYTES = 32;

    private final URI metastore;
    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicBoolean armed = new AtomicBoolean();

    SwapInterceptor(HiveMetastore metastore) {
        this.metastore = URI.create(metastore.uri());
        listener =
                LabException.call("Cannot listen", () -> new ServerSocket(0, 0, InetAddress.getByName(Node.ADDRESS)));
        threads.execute(this::accept);
    }

    String uri() {
        return "thrift://" + Node.ADDRESS + ":" + listener.getLocalPort();
    }

    void swallowNextSwap() {
        armed.set(true);
    }

    boolean hasSwallowed() {
        return !armed.get();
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
                Socket server = new Socket(metastore.getHost(), metastore.getPort());
                sockets.addAll(List.of(client, server));
                threads.execute(() -> forward(client, server, true));
                threads.execute(() -> forward(server, client, false));
            }
        } catch (IOException closed) {
            IOUtils.closeQuietly(listener);
        }
    }

    private void forward(Socket from, Socket to, boolean calls) {
        byte[] buffer = new byte[1 << 16];
        try (from;
                to) {
            InputStream in = from.getInputStream();
            for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
                String header = new String(buffer, 0, Math.min(length, HEADER_BYTES), UTF_8);
                if (calls && header.contains("alter_table") && armed.getAndSet(false)) {
                    in.transferTo(OutputStream.nullOutputStream());
                    return;
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException hungUp) {
            sockets.removeAll(List.of(from, to));
        }
    }
}
