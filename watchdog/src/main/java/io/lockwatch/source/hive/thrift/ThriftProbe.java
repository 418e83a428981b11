package io.lockwatch.source.hive.thrift;

import io.lockwatch.core.source.MetastoreProbe;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.support.RepeatingTask;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices when no metastore answers, so that no writer can send a heartbeat, and when one hangs, so that a dead writer's
 * call may lie unread in it. Its one call asks for the status.
 */
public final class ThriftProbe implements RepeatingTask, MetastoreProbe {
    private static final Logger LOG = LoggerFactory.getLogger(ThriftProbe.class);
    private static final int TIMEOUT_MILLIS = 2_000;

    /** A slower answer comes from a metastore that hung when it was asked. */
    private static final int HANG_MILLIS = 750;

    /** The releases of one burst share a probe. */
    private static final long FRESH_MILLIS = 100;

    /** The call getStatus() in thrift's binary protocol. Loading the generated client would slow every scan. */
    private static final byte[] GET_STATUS =
            HexFormat.of().parseHex("80010001" + "00000009" + "676574537461747573" + "00000001" + "00");

    private enum Reply {
        ANSWERED,
        /** No process is there, so none holds an unread call. */
        REFUSED,
        NONE
    }

    private final List<InetSocketAddress> addresses;
    private final Ticker ticker;
    private final Set<InetSocketAddress> talkative = ConcurrentHashMap.newKeySet();
    private final Map<Socket, Long> unansweredSince = new ConcurrentHashMap<>();
    private Runnable listener = () -> {};
    private volatile List<InetSocketAddress> instances = List.of();
    private volatile boolean down;
    private volatile boolean hanging;
    private volatile long hungAt = Long.MIN_VALUE;
    private long steadyAt = Long.MIN_VALUE;

    /** With no address, it is never down. */
    public ThriftProbe(List<InetSocketAddress> addresses, Ticker ticker) {
        this.addresses = addresses;
        this.ticker = ticker;
    }

    /** Set it before the first round. */
    public void onChange(Runnable newListener) {
        listener = newListener;
    }

    @Override
    public boolean hasAddress() {
        return !addresses.isEmpty();
    }

    @Override
    public boolean isDown() {
        return down;
    }

    @Override
    public boolean isSteady(long millis) {
        long now = ticker.millis();
        if (hanging
                || hungAt > now - millis
                || unansweredSince.values().stream().anyMatch(since -> since < now - HANG_MILLIS)) {
            return false;
        }
        if (steadyAt < now - FRESH_MILLIS) {
            if (instances.stream().anyMatch(instance -> ask(instance, HANG_MILLIS) == Reply.NONE)) {
                hanging = true;
                return false;
            }
            steadyAt = now;
        }
        return hungAt <= ticker.millis() - millis;
    }

    @Override
    public Duration round() {
        instances = addresses.stream().flatMap(ThriftProbe::resolve).toList();
        List<Reply> replies = instances.stream()
                .map(instance -> ask(instance, TIMEOUT_MILLIS))
                .toList();
        boolean nowDown = hasAddress() && !replies.contains(Reply.ANSWERED);
        int silent = replies.indexOf(Reply.NONE);
        if (nowDown != down) {
            down = nowDown;
            warn(
                    addresses.get(0),
                    nowDown ? "does not answer. Silence does not count, and nothing is released." : "answers again.");
            listener.run();
        } else if (silent >= 0 && !hanging) {
            warn(instances.get(silent), "hangs. Until it answers or stops, only locks behind the fence are released.");
        }
        if (hanging) {
            hungAt = ticker.millis();
        }
        hanging = silent >= 0;
        return Duration.ofSeconds(1);
    }

    /** A name may stand for several metastores. Its addresses of the other IP version are the same ones again. */
    private static Stream<InetSocketAddress> resolve(InetSocketAddress address) {
        try {
            InetAddress[] all = InetAddress.getAllByName(address.getHostString());
            return Stream.of(all)
                    .filter(all[0].getClass()::isInstance)
                    .map(each -> new InetSocketAddress(each, address.getPort()));
        } catch (UnknownHostException e) {
            return Stream.of(InetSocketAddress.createUnresolved(address.getHostString(), address.getPort()));
        }
    }

    private Reply ask(InetSocketAddress instance, int patience) {
        Reply reply;
        try (Socket socket = new Socket()) {
            socket.connect(instance, TIMEOUT_MILLIS);
            socket.setSoTimeout(patience);
            reply = reacts(socket, instance) ? Reply.ANSWERED : Reply.NONE;
        } catch (IOException e) {
            reply = e instanceof ConnectException ? Reply.REFUSED : Reply.NONE;
        }
        if (reply == Reply.NONE) {
            hungAt = ticker.millis();
        }
        return reply;
    }

    /**
     * The kernel accepts connections for a frozen process too, and a proxy for a dead one. A server with Kerberos or TLS
     * turns this call down, so any reply counts; and so does hanging up, from an address that has never replied.
     */
    private boolean reacts(Socket socket, InetSocketAddress instance) {
        long askedAt = ticker.millis();
        unansweredSince.put(socket, askedAt);
        try {
            socket.getOutputStream().write(GET_STATUS);
            if (socket.getInputStream().read(new byte[256]) > 0) {
                talkative.add(instance);
                return true;
            }
            return !talkative.contains(instance);
        } catch (IOException e) {
            return !(e instanceof SocketTimeoutException) && !talkative.contains(instance);
        } finally {
            if (ticker.millis() - askedAt > HANG_MILLIS) {
                hungAt = ticker.millis();
            }
            unansweredSince.remove(socket);
        }
    }

    private static void warn(InetSocketAddress address, String news) {
        LOG.warn("The metastore at {} {}", address.getHostString() + ":" + address.getPort(), news);
    }
}
