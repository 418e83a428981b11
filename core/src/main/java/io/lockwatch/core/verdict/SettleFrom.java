package io.lockwatch.core.verdict;

/** From when {@code settle}, the wait between a holder's death and the release, is counted. */
public enum SettleFrom {
    /** From when lockwatch saw the exit. The service uses this, and so need not trust the platform's clock. */
    SIGHTING,
    /** From the exit's own time. A one-shot command uses this, since it has only just seen every exit. */
    EXIT
}
