package io.lockwatch.config;

/** A setting that cannot work. The message is one line that names the cause and the fix, and holds no secret. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConfigException(String message) {
        super(message);
    }
}
