package io.lockwatch.catalog;

import org.apache.iceberg.exceptions.ValidationException;

/**
 * A commit did not get its table's lock in time, and has changed nothing. It extends ValidationException because, on
 * that, every Iceberg release deletes the commit's metadata files and does not retry.
 */
public final class LockWaitTimeoutException extends ValidationException {
    private static final long serialVersionUID = 1;

    LockWaitTimeoutException(String message) {
        super("%s", message);
    }
}
