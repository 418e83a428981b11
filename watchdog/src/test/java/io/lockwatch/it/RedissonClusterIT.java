package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.lab.RedisCluster;
import io.lockwatch.lab.RunningLockwatch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RedissonClusterIT {
    @Test
    void findsAndReleasesLocksOnEveryMasterOfACluster() {
        try (RedisCluster cluster = new RedisCluster(LAB.workspace());
                RedissonApp app = new RedissonApp(cluster.urls().get(0), true)) {
            List<String> keys = List.of("license:1", "license:2", "license:3", "license:4");
            keys.forEach(key -> app.hold("lease", "plain", key));
            assertThat(cluster.nodes())
                    .allSatisfy(node -> assertThat(node.send("DBSIZE")).doesNotStartWith(":0"));
            keys.forEach(key -> app.start("pass", "plain", key));
            try (RunningLockwatch watching = Stack.run(
                    "redisson: {devices: {url: '%s', cluster: true, patterns: 'license:*', poll-interval: 100ms}}"
                            .formatted(cluster.urls().get(0)))) {
                for (String key : keys) {
                    watching.awaitLock(key, lock -> lock.id().equals(key) && lock.waiters() == 1);
                    watching.post(
                            "/api/v1/sources/devices/locks/" + key + "/release",
                            Map.of("reason", "checked", "force", true));
                    app.awaitHolding(key, 2);
                }
            }
        }
    }
}
