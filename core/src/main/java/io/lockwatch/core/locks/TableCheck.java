package io.lockwatch.core.locks;

import io.lockwatch.events.Withheld;
import java.util.Optional;

/** What the last look showed of the tables under a lock: whether a call of its holder could still change them. The safest comes first. */
public enum TableCheck {
    /** The fence would refuse a swap from a stale base. */
    FENCED,
    /** Nothing speaks for or against a release. */
    PLAIN,
    /** lockwatch has no way to look: it lacks the grants, the database or a thrift address. Only waiting helps. */
    UNSEEN,
    /** lockwatch should be able to look, but the database gave an error. */
    LOOK_FAILED,
    /** There is no fence, and a database transaction is writing the table's own rows. */
    BEING_WRITTEN,
    /** There is no fence, and a metastore hangs or has just hung. The holder's last call may lie unread in it. */
    METASTORE_STALLED;

    /** Why a release has to wait, if it has to. */
    public Optional<Withheld> obstacle() {
        return switch (this) {
            case PLAIN, FENCED, UNSEEN -> Optional.empty();
            case BEING_WRITTEN, LOOK_FAILED -> Optional.of(Withheld.COMMIT_IN_FLIGHT);
            case METASTORE_STALLED -> Optional.of(Withheld.METASTORE_DOWN);
        };
    }
}
