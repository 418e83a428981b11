package io.lockwatch.mysql;

import static java.util.Objects.requireNonNullElse;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.release.MetastoreException;
import io.lockwatch.core.release.MetastoreException.Kind;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;

/** Turns the driver's errors into a line that names the cause and the fix. */
final class SqlErrors {
    private SqlErrors() {}

    static MetastoreException explain(SQLException error, DatabaseLogin login) {
        String at = "The database at " + login.address();
        return switch (error.getErrorCode()) {
            // For a user that does not exist, MySQL picks a login plug-in at random, and may pick one that is off.
            case MysqlErrorNumbers.ER_ACCESS_DENIED_ERROR,
                    MysqlErrorNumbers.ER_ACCESS_DENIED_NO_PASSWORD_ERROR,
                    MysqlErrorNumbers.ER_PLUGIN_IS_NOT_LOADED ->
                misconfigured(at + " denied access to user " + login.user()
                        + ". Check the user and the password (with --url, it is read from LOCKWATCH_DB_PASSWORD).");
            case MysqlErrorNumbers.ER_BAD_DB_ERROR, MysqlErrorNumbers.ER_DBACCESS_DENIED_ERROR ->
                misconfigured(
                        "At " + login.address() + ", database " + login.database() + " does not exist, or user "
                                + login.user()
                                + " has no grant on it. Check the name in the URL, and GRANT SELECT on its HIVE_LOCKS and TXNS.");
            case MysqlErrorNumbers.ER_TABLEACCESS_DENIED_ERROR, MysqlErrorNumbers.ER_COLUMNACCESS_DENIED_ERROR ->
                misconfigured(at + " lacks a grant: " + firstLine(error, login)
                        + ". GRANT SELECT on HIVE_LOCKS and TXNS, and for enforce mode DELETE on HIVE_LOCKS.");
            case MysqlErrorNumbers.ER_NO_SUCH_TABLE, MysqlErrorNumbers.ER_BAD_FIELD_ERROR ->
                misconfigured("Database " + login.database() + " is not a metastore's: " + firstLine(error, login)
                        + ". Use the URL from javax.jdo.option.ConnectionURL in the metastore's hive-site.xml.");
            case MysqlErrorNumbers.ER_LOCK_WAIT_TIMEOUT,
                    MysqlErrorNumbers.ER_LOCK_DEADLOCK,
                    MysqlErrorNumbers.ER_QUERY_TIMEOUT ->
                new MetastoreException(
                        Kind.UNREACHABLE,
                        at + " is busy: " + firstLine(error, login) + ". Look for a long transaction on HIVE_LOCKS.");
            default -> other(error, login, at);
        };
    }

    private static MetastoreException other(SQLException error, DatabaseLogin login, String at) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String detail = root instanceof SocketTimeoutException ? "no answer in time" : firstLine(root, login);
        if (detail.contains("Public Key Retrieval")) {
            return misconfigured(at + " takes this user's password over TLS only. Remove useSSL=false from the URL,"
                    + " or add allowPublicKeyRetrieval=true.");
        }
        if (root instanceof IOException
                || requireNonNullElse(error.getSQLState(), "").matches("08S01|08003|08004|08007|70100")) {
            return new MetastoreException(
                    Kind.UNREACHABLE,
                    at + " cannot be reached: " + detail + ". Check the host and port in the URL, and that it is up.");
        }
        return misconfigured(at + " refused: " + detail + ". Check the URL's options and the user's account.");
    }

    private static MetastoreException misconfigured(String message) {
        return new MetastoreException(Kind.MISCONFIGURED, message);
    }

    static String firstLine(Throwable error, DatabaseLogin login) {
        String line = requireNonNullElse(error.getMessage(), error.getClass().getSimpleName())
                .lines()
                .findFirst()
                .orElse("");
        // The server's own errors never hold the password, and scrubbing one like "hive" out of them would give it
        // away.
        boolean fromServer = error instanceof SQLException sql && sql.getErrorCode() > 0;
        return (fromServer ? line : login.password().scrub(login.url().scrub(line))).replaceAll("\\.$", "");
    }
}
