package io.lockwatch.core.witness;

import io.lockwatch.events.Holder;
import java.util.Optional;

/** The process or job that a witness has matched to a lock's holder. It plays no part in a verdict. */
public interface Workload {
    /** How a sentence names it, starting in lower case. */
    String name();

    /** Adds what the platform knows to the holder that the API and events show. */
    Holder identify(Holder holder);

    /** Who should be paged about it. This may wait a moment for the platform. */
    Optional<String> owner();

    /** A sentence that tells a person how to end it so that the witness sees it end. */
    String howToEnd();
}
