package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;

import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.lab.HiveMetastore;
import io.lockwatch.lab.HiveRelease;
import io.lockwatch.source.hive.mysql.MySqlMetastore;
import io.lockwatch.support.SystemTicker;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BlockingGraphIT {
    @Test
    void agreesWithTheMetastoreAsLocksComeAndGo() {
        HiveMetastore metastore = LAB.metastore();
        try (MySqlMetastore database = new MySqlMetastore(
                DatabaseLogin.of(LAB.mysql().url("hive"), Optional.of("root"), Optional.empty()),
                SystemTicker.INSTANCE)) {
            new LockGame(metastore, HiveRelease.V4_0_0, database).play(40);
        }
    }
}
