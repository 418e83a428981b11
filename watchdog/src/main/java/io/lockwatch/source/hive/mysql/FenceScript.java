package io.lockwatch.source.hive.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.source.hive.commits.MetadataName;
import io.lockwatch.source.hive.jdbc.Fence;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.commons.text.StringSubstitutor;

/**
 * The fence's DDL for MySQL and MariaDB.
 *
 * @param asDefiner the triggers run as whoever installs them, instead of as a locked account of their own
 */
public record FenceScript(String database, boolean asDefiner, boolean mariaDb) {
    public static final int VERSION = Fence.VERSION;

    static final List<String> TRIGGERS = Stream.of("INSERT", "DELETE", "UPDATE")
            .map(event -> "LOCKWATCH_FENCE_" + VERSION + "_" + event)
            .toList();

    private static final String DELIMITER = "$$";
    private static final String ACCOUNT = "${account}";
    private static final String HEADER = """
            -- The lockwatch commit fence, version %d, for %s or later. It can be run again.
            --
            -- It takes, on the metastore's database: CREATE, DROP, CREATE VIEW, CREATE ROUTINE, ALTER ROUTINE, EXECUTE,
            -- TRIGGER, SELECT, INSERT, UPDATE and DELETE.
            -- %s
            -- With the binlog on, it also takes SUPER, or log_bin_trust_function_creators = 1. Managed MySQL (Amazon RDS and
            -- Aurora, Cloud SQL, Azure) grants no SUPER: set that variable in the parameter group or the database flags.
            --
            -- Afterwards, 'lockwatch fence install' proves the fence. Until then lockwatch does not rely on it.
            -- The service needs SELECT on LOCKWATCH_FENCE, TABLE_PARAMS, TBLS and DBS.

            USE %s;
            -- While a statement here waits for TABLE_PARAMS, the metastore waits behind it.
            SET SESSION lock_wait_timeout = 1;
            """;
    private static final String FOR_OWN_ACCOUNT = """
            For the triggers' own account: CREATE USER, GRANT OPTION, and %s.
            -- Where those cannot be had, run 'lockwatch fence sql --as-definer' as the metastore's own database user.""";
    private static final String FOR_INSTALLER =
            "Run it as the metastore's own database user: if its definer is ever dropped, every commit fails.";

    /** For MySQL. */
    public FenceScript(String database, boolean asDefiner) {
        this(database, asDefiner, false);
    }

    public List<String> statements() {
        Map<String, String> values = Map.of(
                "version",
                Integer.toString(VERSION),
                "account",
                account(),
                "noPassword",
                mariaDb ? "VIA mysql_native_password USING 'invalid'" : "BY RANDOM PASSWORD",
                "definer",
                asDefiner ? "" : "DEFINER = " + account() + " ",
                "checkUpdate",
                check("OLD.PARAM_VALUE"),
                "checkInsert",
                check("@lockwatch_fence_location"));
        return Stream.of(Fence.script("mysql.sql").split(Pattern.quote(DELIMITER)))
                .filter(statement -> !statement.isBlank() && !(asDefiner && statement.contains(ACCOUNT)))
                .map(statement -> StringSubstitutor.replace(statement.strip(), values))
                .toList();
    }

    /** For the {@code mysql} client. */
    public String text() {
        return HEADER.formatted(
                        VERSION,
                        mariaDb ? "MariaDB 10.5" : "MySQL 8.0.29",
                        asDefiner
                                ? FOR_INSTALLER
                                : FOR_OWN_ACCOUNT.formatted(
                                        mariaDb ? "SET USER" : "SET_ANY_DEFINER (before 8.2: SET_USER_ID)"),
                        "`" + database.replace("`", "``") + "`")
                + statements().stream()
                        .collect(Collectors.joining(
                                DELIMITER + "\n\n", "DELIMITER " + DELIMITER + "\n\n", DELIMITER + "\n\nDELIMITER ;"));
    }

    /** One for each database, so that removing one fence cannot break another on the same server. */
    String account() {
        CRC32 checksum = new CRC32();
        checksum.update(database.getBytes(UTF_8));
        return "'lockwatch_fence_" + (database.matches("\\w{1,16}") ? database : Long.toHexString(checksum.getValue()))
                + "'@'localhost'";
    }

    private static String check(String oldLocation) {
        return StringSubstitutor.replace(
                Fence.script("mysql-check.sql").stripTrailing(),
                Map.of("oldLocation", oldLocation, "numberedName", MetadataName.NUMBERED));
    }
}
