package io.lockwatch.lab.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    /** Where the servers that pods call listen. Every address is safe only in a network with no uplink. */
    public static final String FOR_PODS_TOO = PrivateNamespaces.isInside() ? "0.0.0.0" : LOOPBACK;

    private static final Set<Integer> HANDED_OUT = ConcurrentHashMap.newKeySet();

    /** Labs run side by side. Each locks the byte at a port's number in this file, which holds until its JVM ends. */
    private static final FileChannel CLAIMS = LabException.call(
            "Cannot claim ports",
            () -> FileChannel.open(
                    Path.of(System.getProperty("java.io.tmpdir"), "lockwatch-ports-" + System.getProperty("user.name")),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE));

    private Ports() {}

    /** Below the range that outgoing connections use, so that none takes it before its server does. */
    public static int free() {
        return ThreadLocalRandom.current()
                .ints(1_000, 20_000, 32_000)
                .filter(port -> HANDED_OUT.add(port) && claim(port) && isFree(port))
                .findFirst()
                .orElseThrow(() -> new LabException("No loopback port is free."));
    }

    public static boolean isOpen(int port) {
        return isOpen(LOOPBACK, port);
    }

    public static boolean isOpen(String address, int port) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(address, port), 1_000);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** A port looks free to every lab until its server has started, and again while that restarts. */
    private static boolean claim(int port) {
        return LabException.call("Cannot claim port " + port, () -> CLAIMS.tryLock(port, 1, false) != null);
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
