package io.lockwatch.core.locks;

import io.lockwatch.events.Signature;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the signature that the catalog jar appends to a lock's agent, such as
 * {@code Iceberg-<uuid> lw1 i=1.10.1 p=4711 s=mjqf3k2a u=0b1c2d3e j=orders}. This is a stored format, described in
 * docs/waits.md. It is also untrusted text: whatever does not fit is an unsigned lock.
 */
public final class SignedAgent {
    private static final String MARK = " lw1 ";
    private static final int LONGEST = 128;

    /** Fields that a later jar adds go last, and are skipped. */
    private static final Pattern FORMAT = Pattern.compile("Iceberg-[0-9a-f-]{36}" + MARK
            + "i=(?:0|(?<iceberg>\\d{1,3}\\.\\d{1,3}\\.\\d{1,3})) p=(?<pid>\\d{1,10}) s=(?<start>[0-9a-z]{1,9})"
            + "(?: u=(?<pod>[0-9a-f]{8}))?(?: y=(?<yarn>\\d+_\\d+))?(?: j=(?<job>[\\w.-]+))?(?: [a-z]=[\\w.-]+)*");

    private SignedAgent() {}

    public static Optional<Signature> parse(@Nullable String agent) {
        if (agent == null || agent.length() > LONGEST || !agent.contains(MARK)) {
            return Optional.empty();
        }
        return Optional.of(FORMAT.matcher(agent))
                .filter(Matcher::matches)
                .map(fields -> new Signature(
                        fields.group("iceberg"),
                        Long.parseLong(fields.group("pid")),
                        Instant.ofEpochMilli(Long.parseLong(fields.group("start"), Character.MAX_RADIX)),
                        fields.group("pod"),
                        fields.group("yarn") == null ? null : "application_" + fields.group("yarn"),
                        fields.group("job")));
    }

    /** Whether that Iceberg version keeps the files of a commit that landed after its lock had gone. That came with 1.9. */
    public static boolean survivesLosingItsLock(String icebergVersion) {
        String[] numbers = icebergVersion.split("\\.", 3);
        int major = Integer.parseInt(numbers[0]);
        return major > 1 || (major == 1 && Integer.parseInt(numbers[1]) >= 9);
    }
}
