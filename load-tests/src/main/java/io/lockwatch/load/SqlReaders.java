package io.lockwatch.load;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;

/** Takes the SQL port and a token, and pages through the locks with Hive's driver, for five minutes at most. */
final class SqlReaders {
    static final int COUNT = 10;
    static final String OF_ONE_TABLE = "SHOW LOCKS sales.t1";
    static final String OF_MANY = "SELECT * FROM locks LIMIT 10000";
    static final String READ = "read";
    static final String REFUSED = "refused";

    private SqlReaders() {}

    public static void main(String[] arguments) {
        Instant end = Instant.now().plusSeconds(300);
        for (int i = 0; i < COUNT; i++) {
            String statement = i % 2 == 0 ? OF_ONE_TABLE : OF_MANY;
            new Thread(() -> {
                        while (Instant.now().isBefore(end)) {
                            System.out.println(read(
                                    "jdbc:hive2://127.0.0.1:" + arguments[0] + "/default", arguments[1], statement));
                        }
                    })
                    .start();
        }
    }

    /** A read gives its statement and its seconds, the login included. */
    private static String read(String url, String token, String sql) {
        long start = System.nanoTime();
        try (Connection connection = DriverManager.getConnection(url, "reader", token);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                rows.getString(1);
            }
            return String.join("\t", READ, sql, Double.toString((System.nanoTime() - start) / 1e9));
        } catch (SQLException e) {
            System.out.println(e.getMessage());
            return REFUSED;
        }
    }
}
