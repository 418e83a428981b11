package io.lockwatch.lab;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** What MySQL and MariaDB do alike. */
public interface MySqlFamily extends SqlServer {
    @Override
    default String scriptDialect() {
        return "mysql";
    }

    @Override
    default String administrator() {
        return "root";
    }

    @Override
    default Connection connect(String database) throws SQLException {
        String options = "?allowMultiQueries=true&socketTimeout=120000&sessionVariables=sql_mode=ANSI_QUOTES";
        return DriverManager.getConnection(url(database + options), administrator(), "");
    }

    @Override
    default void createDatabase(String database) {
        execute("", "CREATE DATABASE " + database);
    }

    @Override
    default void admitMetastore(String database, String user, String password) {
        execute(
                "",
                "CREATE USER IF NOT EXISTS %2$s IDENTIFIED BY '%3$s'; GRANT ALL ON %1$s.* TO %2$s"
                        .formatted(database, user, password));
    }

    @Override
    default void createWatchdogUser(String database, String user, String password) {
        execute("", """
                CREATE USER '%2$s' IDENTIFIED BY '%3$s';
                GRANT SELECT, DELETE ON `%1$s`.HIVE_LOCKS TO '%2$s';
                GRANT SELECT ON `%1$s`.TXNS TO '%2$s';
                GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO '%2$s'""".formatted(database, user, password));
    }
}
