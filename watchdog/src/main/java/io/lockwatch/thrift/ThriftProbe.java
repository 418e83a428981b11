package io.lockwatch.thrift;

import io.lockwatch.threads.Chore;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices when no metastore answers: then no writer can send a heartbeat. Its one call asks for the status. */
public final class ThriftProbe implements Chore {
    private static final Logger LOG = LoggerFactory.getLogger(ThriftProbe.class);
    private static final int TIMEOUT_MILLIS = 2_000;
    /** The call getStatus() in thrift's binary protocol. Loading the generated client would slow every scan. */
    private static final byte[] GET_STATUS =
            HexFormat.of().parseHex("80010001" + "00000009" + "676574537461747573" + "00000001" + "00");

    private final List<InetSocketAddress> addresses;
    private final Set<InetSocketAddress> talkative = new HashSet<>();
    private Runnable listener = () -> {};
    private volatile boolean down;

    /** With no address, it is never down. */
    public ThriftProbe(List<InetSocketAddress> addresses) {
        this.addresses = addresses;
    }

    /** Set it before the first round. */
    public void onChange(Runnable newListener) {
        listener = newListener;
    }

    public boolean isDown() {
        return down;
    }

    @Override
    public Duration round() {
        boolean nowDown = !addresses.isEmpty() && addresses.stream().noneMatch(this::answers);
        if (nowDown != down) {
            down = nowDown;
            InetSocketAddress first = addresses.get(0);
            LOG.warn(
                    "The metastore at {}:{} {}",
                    first.getHostString(),
                    first.getPort(),
                    nowDown ? "does not answer. Silence does not count, and nothing is released." : "answers again.");
            listener.run();
        }
        return Duration.ofSeconds(1);
    }

    /**
     * The kernel accepts connections for a frozen process too, and a proxy for a dead one. A server with Kerberos or TLS
     * turns this call down, so any reply counts; and so does hanging up, from an address that has never replied.
     */
    private boolean answers(InetSocketAddress address) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(address.getHostString(), address.getPort()), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            return reacts(socket, address);
        } catch (IOException e) {
            return false;
        }
    }

    private boolean reacts(Socket socket, InetSocketAddress address) {
        try {
            socket.getOutputStream().write(GET_STATUS);
            if (socket.getInputStream().read(new byte[256]) > 0) {
                talkative.add(address);
                return true;
            }
            return !talkative.contains(address);
        } catch (IOException e) {
            return !(e instanceof SocketTimeoutException) && !talkative.contains(address);
        }
    }
}
