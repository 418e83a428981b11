package io.lockwatch.it;

import io.lockwatch.lab.process.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP proxy on loopback that can go silent, as a load balancer does that drops connections with no reset. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(Ports.free(), 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final Set<Socket> dropped = ConcurrentHashMap.newKeySet();
    private volatile boolean dropsNew;

    Relay(int upstreamPort) throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), upstreamPort);
                sockets.addAll(List.of(client, server));
                if (!dropsNew) {
                    threads.submit(() -> pump(client, server));
                    threads.submit(() -> pump(server, client));
                }
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Nothing passes on the open connections any more, not even their end. New ones work. */
    void dropOpenConnections() {
        dropped.addAll(sockets);
    }

    void dropNewConnections(boolean drops) {
        dropsNew = drops;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdownNow();
    }

    private Void pump(Socket from, Socket to) throws IOException {
        byte[] buffer = new byte[1 << 16];
        InputStream in = from.getInputStream();
        for (int length = in.read(buffer); !dropped.contains(from); length = in.read(buffer)) {
            if (length < 0) {
                to.shutdownOutput();
                break;
            }
            to.getOutputStream().write(buffer, 0, length);
        }
        return null;
    }
}
