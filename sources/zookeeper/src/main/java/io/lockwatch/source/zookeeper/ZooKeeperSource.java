package io.lockwatch.source.zookeeper;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.Snapshot;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.core.source.ReleaseMethod;
import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import io.lockwatch.core.time.ClockSample;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.core.verdict.Judge;
import io.lockwatch.core.verdict.Policy;
import io.lockwatch.events.LockType;
import io.lockwatch.plugin.support.ErrorLog;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.jspecify.annotations.Nullable;

/** Reads Hive's lock nodes. The only thing that it ever writes is the deletion of one. */
final class ZooKeeperSource implements Source {
    /** The client tries each server for its share of this, and gives up a silent one after two thirds. */
    private static final int SESSION_MILLIS = 6_000;

    private record Session(ZooKeeper client, LockTree tree) {}

    @FunctionalInterface
    private interface Work<T> {
        T in(Session session) throws KeeperException, InterruptedException, SourceException;
    }

    private final ZooKeeperSettings settings;
    private final Ticker ticker;
    private final InstantSource clock;
    private Map<Long, NodeClaim> lastRead = Map.of();
    private @Nullable Session session;

    ZooKeeperSource(ZooKeeperSettings settings, Ticker ticker, InstantSource clock) {
        this.settings = settings;
        this.ticker = ticker;
        this.clock = clock;
    }

    @Override
    public Judge judge(Policy policy) {
        return new NodeJudge(policy);
    }

    @Override
    public boolean reportsItsClock() {
        return false;
    }

    @Override
    public Snapshot readAll() throws SourceException {
        Collection<LockNode> nodes = run(open -> {
            if (!open.tree().refresh()) {
                throw new SourceException(
                        SourceException.Kind.MISCONFIGURED,
                        at() + " has more than " + LockTree.NODE_LIMIT + " nodes under " + settings.root()
                                + ", which is lockwatch's limit. Check the namespace, or have Hive's empty folders there removed.");
            }
            return open.tree().locks();
        });
        Set<String> above = new HashSet<>();
        for (LockNode node : nodes) {
            for (int slash = node.folder().lastIndexOf('/');
                    slash > 0;
                    slash = node.folder().lastIndexOf('/', slash - 1)) {
                above.add(node.queryId() + node.path().substring(0, slash));
            }
        }
        lastRead = nodes.stream()
                .collect(Collectors.toMap(
                        LockNode::id,
                        node -> new NodeClaim(
                                node,
                                node.target().type() == LockType.SHARED_READ
                                        && !node.lasting()
                                        && above.contains(node.queryId() + node.folder())),
                        (one, other) -> one));
        return snapshot(List.copyOf(lastRead.values()));
    }

    @Override
    public Snapshot read(Set<Subject> subjects) throws SourceException {
        List<NodeClaim> found = new ArrayList<>();
        for (long id : Subject.lockIds(subjects)) {
            NodeClaim known = lastRead.get(id);
            if (known != null) {
                run(open -> open.tree().reread(known.node()))
                        .ifPresent(node -> found.add(new NodeClaim(node, known.isImplied())));
            }
        }
        return snapshot(found);
    }

    @Override
    public ReleaseMethod releaseMethod(Claim judged) {
        return new ReleaseMethod.Possible(
                () -> run(open -> deleteIfUnchanged(((NodeClaim) judged).node(), open)), true);
    }

    @Override
    public void checkAccess(boolean release) throws SourceException {
        run(open -> open.client().exists(settings.root(), false) != null);
    }

    @Override
    public void close() {
        Session open = session;
        session = null;
        try {
            if (open != null) {
                open.client().close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** ZooKeeper compares only the version, so the node's id is compared just before. */
    private static boolean deleteIfUnchanged(LockNode judged, Session open)
            throws KeeperException, InterruptedException {
        try {
            if (open.tree().reread(judged).filter(judged::equals).isEmpty()) {
                return false;
            }
            open.client().delete(judged.path(), judged.version());
            return true;
        } catch (KeeperException.NoNodeException | KeeperException.BadVersionException changed) {
            return false;
        }
    }

    private Snapshot snapshot(List<NodeClaim> claims) {
        long now = ticker.millis();
        return Snapshot.ofStandalone(claims, new ClockSample(clock.millis(), now, now), false);
    }

    private <T> T run(Work<T> work) throws SourceException {
        try {
            if (session == null) {
                ZooKeeper client = new ZooKeeper(settings.servers(), SESSION_MILLIS, event -> {}, clientConfig());
                session = new Session(client, new LockTree(client, settings.root()));
            }
            awaitServer(session.client());
            return work.in(session);
        } catch (KeeperException e) {
            close();
            throw ErrorLog.debug(explain(e));
        } catch (IOException | IllegalArgumentException | InterruptedException e) {
            close();
            throw new SourceException(
                    SourceException.Kind.UNREACHABLE,
                    at() + " cannot be asked. Check the quorum and the properties.",
                    e);
        }
    }

    /** A request fails with the first server that does, so each gets a try. */
    private void awaitServer(ZooKeeper client) throws KeeperException, InterruptedException {
        for (int left = settings.servers().split(",", -1).length;
                !client.getState().isConnected();
                left--) {
            try {
                client.exists("/", false);
            } catch (KeeperException.ConnectionLossException e) {
                if (left <= 1) {
                    throw e;
                }
            }
        }
    }

    private ZKClientConfig clientConfig() {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT, Integer.toString(SESSION_MILLIS));
        // By default a folder of 40,000 partitions cannot be listed.
        config.setProperty(ZKClientConfig.JUTE_MAXBUFFER, Integer.toString(16 << 20));
        // By itself this client offers only TLS 1.3, and servers before 3.9 take only 1.2.
        config.setProperty("zookeeper.ssl.enabledProtocols", "TLSv1.3,TLSv1.2");
        settings.properties().forEach((key, value) -> config.setProperty(key, value.reveal()));
        if (config.getBoolean(ZKClientConfig.SECURE_CLIENT)) {
            config.setProperty(
                    ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        }
        return config;
    }

    private SourceException explain(KeeperException error) {
        return switch (error.code()) {
            case NOAUTH, AUTHFAILED, SESSIONCLOSEDREQUIRESASLAUTH ->
                new SourceException(
                        SourceException.Kind.MISCONFIGURED,
                        at()
                                + " refuses lockwatch without a login that it accepts. For Kerberos, put -Djava.security.auth.login.config=FILE, a JAAS file with a"
                                + " Client section, into LOCKWATCH_JAVA_OPTS. Its principal must be allowed to read the locks, and to delete one for a release.",
                        error);
            default ->
                new SourceException(
                        SourceException.Kind.UNREACHABLE,
                        at()
                                + " does not answer. Check the quorum, and that it is up. For TLS, set zookeeper.client.secure and a trust store under properties.",
                        error);
        };
    }

    private String at() {
        return "ZooKeeper at " + settings.servers();
    }
}
