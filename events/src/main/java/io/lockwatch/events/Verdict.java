package io.lockwatch.events;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** What lockwatch makes of a lock or a transaction. */
public enum Verdict implements WireNamed {
    SYSTEM(Action.NONE),
    DEAD(Action.RELEASE),
    STALE_WAITER(Action.RELEASE),
    OVERDUE(Action.RELEASE),
    ABANDONED(Action.PAGE),
    /** An unknown verdict is read as this one, which calls for a person and allows no release. */
    @JsonEnumDefaultValue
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
