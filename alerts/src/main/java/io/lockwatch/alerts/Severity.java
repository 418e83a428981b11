package io.lockwatch.alerts;

import io.lockwatch.events.Event;
import io.lockwatch.events.Lock;
import io.lockwatch.events.Verdict;
import io.lockwatch.events.WireNamed;

/** How much a page matters. The names are PagerDuty's. */
public enum Severity implements WireNamed {
    CRITICAL,
    WARNING,
    INFO;

    /** A zombie is critical even before anybody waits for it: the next commit will, and that causes no new page. */
    static Severity ofIncident(Event event) {
        Lock lock = event.data().lock();
        boolean mild = lock == null ? event.data().transaction() != null : lock.verdict() == Verdict.LONG_HOLD;
        return mild ? WARNING : CRITICAL;
    }
}
