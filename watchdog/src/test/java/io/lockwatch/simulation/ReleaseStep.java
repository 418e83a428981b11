package io.lockwatch.simulation;

/** Where a replica can be in a release when something happens. */
enum ReleaseStep {
    BEFORE_THE_INTENT,
    INTENT_UNSYNCED,
    BEFORE_THE_NOTE,
    BEFORE_THE_LAST_CHECK,
    /** Behind the fence, the holder has been noted and the fence checked once more. */
    JUST_BEFORE_THE_DELETE,
    BEFORE_THE_OUTCOME,
    OUTCOME_UNSYNCED
}
