package io.lockwatch.lab;

import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.Started;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database server that a metastore can run on. Its administrator has no password. */
public interface SqlServer extends AutoCloseable {
    String url(String database);

    /** The URL that a metastore of that release is given. */
    default String urlFor(HiveRelease release, String database) {
        return url(database);
    }

    String driver();

    /** The word in the names of Hive's schema scripts. */
    String scriptDialect();

    String administrator();

    /** A connection as the administrator, which takes several statements at once and names in double quotes. */
    Connection connect(String database) throws SQLException;

    /** Makes an empty database. */
    void createDatabase(String database);

    /** Makes the metastore's own user, unless it is there, and lets it do anything in the database. */
    void admitMetastore(String database, String user, String password);

    /** Makes a user with the documented grants for enforce mode with change capture, and no more. */
    void createWatchdogUser(String database, String user, String password);

    Started server();

    @Override
    void close();

    default void execute(String database, String sql) {
        LabException.run("The database refused a statement", () -> {
            try (Connection connection = connect(database);
                    Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
        });
    }

    /** The first column of a query's rows. */
    default List<String> column(String database, String sql) {
        return LabException.call("The database refused a query", () -> {
            try (Connection connection = connect(database);
                    Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(sql)) {
                List<String> values = new ArrayList<>();
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
                return values;
            }
        });
    }
}
