package io.lockwatch.core.release;

import io.lockwatch.core.source.Source;
import io.lockwatch.core.source.SourceException;
import java.util.List;
import java.util.function.Predicate;

/** What can still stop releases once their intents are on disk. Any thread may call it. */
@FunctionalInterface
public interface LastCheck {
    /** Takes one look for all of them, on the connection that will delete. The answer is asked just before each delete. */
    Predicate<Release> look(List<Release> releases, Source source) throws SourceException;
}
