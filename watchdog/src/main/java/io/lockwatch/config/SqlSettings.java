package io.lockwatch.config;

import java.time.Duration;
import java.util.Optional;

/**
 * The endpoint for Hive's clients. Its passwords and certificate are those of {@code http}, and by default its host too.
 *
 * @param plaintext it speaks no TLS even if HTTP does
 */
public record SqlSettings(Optional<String> host, int port, boolean plaintext, Duration queryTime, int engineMebibytes) {
    static SqlSettings read(Value value) {
        Section sql = new Section(value, "host", "port", "plaintext", "query-time", "engine-memory");
        return new SqlSettings(
                sql.get("host").map(Value::word),
                sql.require("port").number(1, 65_535),
                sql.get("plaintext").map(Value::flag).orElse(false),
                sql.duration("query-time", Duration.ofSeconds(1), Duration.ofSeconds(30)),
                sql.get("engine-memory").map(size -> size.number(32, 65_536)).orElse(256));
    }
}
