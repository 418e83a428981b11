package io.lockwatch.config;

/** Text that must not reach a log, an error, an event or the API. */
public record Secret(String reveal) {
    @Override
    public String toString() {
        return "***";
    }

    /** For a message from a library that has been given this secret. */
    public String scrub(String message) {
        return reveal.isEmpty() ? message : message.replace(reveal, toString());
    }
}
