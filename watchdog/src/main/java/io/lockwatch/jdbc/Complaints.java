package io.lockwatch.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.lockwatch.config.DatabaseLogin;
import io.lockwatch.core.release.MetastoreException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;

/** The sentences for a database's errors. Each names the cause and the fix. */
public record Complaints(SQLException error, DatabaseLogin login, boolean fromServer) {
    public MetastoreException accessDenied() {
        return misconfigured(at() + " denied access to user " + login.user()
                + ". Check the user and the password (with --url, it is read from LOCKWATCH_DB_PASSWORD).");
    }

    public MetastoreException noSuchDatabase() {
        return misconfigured(
                "At " + login.address() + ", database " + login.database() + " does not exist, or user " + login.user()
                        + " has no grant on it. Check the name in the URL, and GRANT SELECT on its HIVE_LOCKS and TXNS.");
    }

    public MetastoreException of(Dialect.Refusal refusal) {
        return switch (refusal) {
            case NOT_GRANTED ->
                misconfigured(at() + " lacks a grant: " + firstLine()
                        + ". GRANT SELECT on HIVE_LOCKS and TXNS, and for enforce mode DELETE on HIVE_LOCKS.");
            case NO_SUCH_TABLE ->
                misconfigured("Database " + login.database() + " is not a metastore's: " + firstLine()
                        + ". Use the URL from javax.jdo.option.ConnectionURL in the metastore's hive-site.xml.");
            case BUSY ->
                new MetastoreException(
                        MetastoreException.Kind.UNREACHABLE,
                        at() + " is busy: " + firstLine() + ". Look for a long transaction on HIVE_LOCKS.");
            case NO_SUCH_SYNTAX, BROKEN, OTHER -> other();
        };
    }

    public String firstLine() {
        return firstLine(error);
    }

    private MetastoreException other() {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String detail = root instanceof SocketTimeoutException ? "no answer in time" : firstLine(root);
        if (detail.matches(".*(Public Key Retrieval|RSA public key).*")) {
            return misconfigured(at() + " takes this user's password over TLS only. Remove useSSL=false from the URL,"
                    + " or add allowPublicKeyRetrieval=true.");
        }
        // A lost connection, a server that is stopping or starting, and one with no connection to spare.
        if (root instanceof IOException
                || requireNonNullElse(error.getSQLState(), "").matches("08S01|0800[03467]|70100|57P0.|53300")) {
            return new MetastoreException(
                    MetastoreException.Kind.UNREACHABLE,
                    at() + " cannot be reached: " + detail
                            + ". Check the host and port in the URL, and that it is up.");
        }
        return misconfigured(at() + " refused: " + detail + ". Check the URL's options and the user's account.");
    }

    private String firstLine(Throwable cause) {
        String line = requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
                .lines()
                .findFirst()
                .orElse("")
                .replaceAll("^(\\(conn=\\d+\\)|ERROR:|FATAL:) |\\.$", "");
        // The server's own errors never hold the password, and scrubbing one like "hive" from them would give it away.
        return fromServer && cause instanceof SQLException
                ? line
                : login.password().scrub(login.url().scrub(line));
    }

    private String at() {
        return "The database at " + login.address();
    }

    private static MetastoreException misconfigured(String message) {
        return new MetastoreException(MetastoreException.Kind.MISCONFIGURED, message);
    }
}
