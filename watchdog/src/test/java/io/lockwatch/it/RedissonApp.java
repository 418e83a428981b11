package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.lab.process.Await;
import io.lockwatch.lab.process.Child;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/** An application with a real Redisson client, in a JVM of its own. It takes one command a line, and reports what happens. */
final class RedissonApp implements AutoCloseable {
    /** Its locks are renewed every second. */
    private static final long WATCHDOG_MILLIS = 3_000;

    private final Child jvm;
    private final PrintStream commands;

    RedissonApp(String url, boolean cluster) {
        jvm = LAB.workspace()
                .startJava(
                        "application",
                        List.of(Path.of(System.getProperty("java.class.path"))),
                        List.of(RedissonApp.class.getName(), url, Boolean.toString(cluster)));
        commands = new PrintStream(jvm.process().getOutputStream(), true, UTF_8);
    }

    /** Starts a thread that does this with a lock of that kind, and never unlocks unless it is told to churn. */
    RedissonApp start(String verb, String kind, String key) {
        commands.println(verb + " " + kind + " " + key);
        return this;
    }

    /** Returns when it holds the lock. */
    void hold(String verb, String kind, String key) {
        start(verb, kind, key).awaitHolding(key, 1);
    }

    /** Returns when each of that many threads had got the lock. */
    List<Instant> awaitHolding(String key, int threads) {
        jvm.await("has got " + key, () -> gotten(key).size() >= threads);
        return gotten(key);
    }

    List<Instant> gotten(String key) {
        return jvm.log()
                .lines()
                .filter(line -> line.startsWith("got " + key + " "))
                .map(line -> Instant.ofEpochMilli(Long.parseLong(line.substring(line.lastIndexOf(' ') + 1))))
                .toList();
    }

    @Override
    public void close() {
        jvm.close();
    }

    public static void main(String[] arguments) {
        Config config = new Config()
                .setCodec(StringCodec.INSTANCE)
                .setLockWatchdogTimeout(WATCHDOG_MILLIS)
                .setCheckLockSyncedSlaves(false)
                .setThreads(2)
                .setNettyThreads(2);
        if (Boolean.parseBoolean(arguments[1])) {
            config.useClusterServers().addNodeAddress(arguments[0]).setMasterConnectionMinimumIdleSize(1);
        } else {
            config.useSingleServer().setAddress(arguments[0]).setConnectionMinimumIdleSize(1);
        }
        RedissonClient redisson = Redisson.create(config);
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .map(line -> line.split(" "))
                .forEach(words -> new Thread(() -> obey(redisson, words[0], words[1], words[2])).start());
    }

    private static void obey(RedissonClient redisson, String verb, String kind, String key) {
        RLock lock = switch (kind) {
            case "fair" -> redisson.getFairLock(key);
            case "fenced" -> redisson.getFencedLock(key);
            case "read" -> redisson.getReadWriteLock(key).readLock();
            case "write" -> redisson.getReadWriteLock(key).writeLock();
            default -> redisson.getLock(key);
        };
        switch (verb) {
            case "announce" ->
                redisson.getBucket("lockwatch:client:" + redisson.getId(), StringCodec.INSTANCE)
                        .set(key + " " + System.currentTimeMillis(), Duration.ofDays(90));
            case "lease" -> lock.lock(1, TimeUnit.HOURS);
            case "churn" -> churn(lock);
            case "cross" ->
                cross(Stream.of(key.split(">")).map(redisson::getFairLock).toList());
            default -> lock.lock();
        }
        System.out.println("got " + key + " " + System.currentTimeMillis());
        if (verb.equals("pass")) {
            lock.unlock();
        }
    }

    /** Takes the first of two locks, and asks for the second once somebody else has that. */
    private static void cross(List<RLock> locks) {
        locks.get(0).lock();
        Await.until("the other lock is taken", locks.get(1)::isLocked);
        locks.get(1).lock();
    }

    /** Bounded, in case nobody ends the process. */
    private static void churn(RLock lock) {
        for (int i = 0; i < 2_000; i++) {
            lock.lock();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            lock.unlock();
        }
    }
}
