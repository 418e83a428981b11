package io.lockwatch.thrift;

import io.lockwatch.threads.Chore;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices when no metastore accepts connections: then no writer can send a heartbeat. It makes no call. */
public final class ThriftProbe implements Chore {
    private static final Logger LOG = LoggerFactory.getLogger(ThriftProbe.class);
    private static final int TIMEOUT_MILLIS = 2_000;

    private final List<InetSocketAddress> addresses;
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
        boolean nowDown = !addresses.isEmpty() && addresses.stream().noneMatch(ThriftProbe::accepts);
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

    private static boolean accepts(InetSocketAddress address) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(address.getHostString(), address.getPort()), TIMEOUT_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
