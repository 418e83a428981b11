package io.lockwatch.events;

import java.time.Instant;

/** A stretch of time in which a lost commit would have gone unreported. It errs on the long side. */
public record Gap(Instant from, Instant to) {}
