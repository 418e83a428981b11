package io.lockwatch.events;

/** What lockwatch makes of a lock or a transaction. */
public enum Verdict implements WireNamed {
    SYSTEM(Action.NONE),
    DEAD(Action.RELEASE),
    STALE_WAITER(Action.RELEASE),
    OVERDUE(Action.RELEASE),
    ABANDONED(Action.PAGE),
    STALLED(Action.PAGE),
    LONG_HOLD(Action.PAGE),
    HEALTHY(Action.NONE);

    private final Action action;

    Verdict(Action action) {
        this.action = action;
    }

    /** What it calls for by default. An abandoned lock's own {@link Judged#action} may be a release. */
    public Action action() {
        return action;
    }

    public boolean isZombie() {
        return action != Action.NONE;
    }
}
