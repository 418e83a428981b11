package io.lockwatch.core.locks;

/** The lock ids above one, up to another. */
public record IdRange(long after, long upTo) {
    public static final IdRange EVERYTHING = new IdRange(Long.MIN_VALUE, Long.MAX_VALUE);

    public boolean isFirst() {
        return after == Long.MIN_VALUE;
    }

    public boolean isLast() {
        return upTo == Long.MAX_VALUE;
    }

    public boolean isEverything() {
        return isFirst() && isLast();
    }
}
