package io.lockwatch.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockwatch.app.WatchedSource;
import io.lockwatch.core.board.ReadModel;
import io.lockwatch.core.board.Slice;
import io.lockwatch.core.locks.Subject;
import io.lockwatch.events.Judged;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;

/** A place in a listing that shows all sources' zombies, then all their other entries, each by source and id. */
record Cursor(boolean zombies, String source, long afterId) {
    static final Cursor START = new Cursor(true, "", Long.MIN_VALUE);

    static Cursor decode(String text) {
        try {
            String[] parts = new String(Base64.getUrlDecoder().decode(text), UTF_8).split(":", 3);
            return new Cursor(parts[0].equals("z"), parts[2], Long.parseLong(parts[1]));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw Problem.badRequest("cursor must be the 'next' of an earlier page.");
        }
    }

    <T extends Judged> LongReplies.Part<T> read(
            List<WatchedSource> sources, int limit, BiFunction<ReadModel, Slice, List<T>> list) {
        List<T> entries = new ArrayList<>();
        Cursor last = this;
        for (boolean phase : zombies ? List.of(true, false) : List.of(false)) {
            for (WatchedSource candidate : sources) {
                int order = phase == zombies ? candidate.name().compareTo(source) : 1;
                if (order < 0) {
                    continue;
                }
                // One more than fits, to learn whether a next page exists.
                Slice slice = new Slice(phase, order == 0 ? afterId : Long.MIN_VALUE, limit + 1 - entries.size());
                for (T entry : list.apply(candidate.readModel(), slice)) {
                    if (entries.size() == limit) {
                        return new LongReplies.Part<>(entries, last.encode());
                    }
                    entries.add(entry);
                    last = new Cursor(phase, entry.source(), Subject.idOf(entry.id()));
                }
            }
        }
        return new LongReplies.Part<>(entries, null);
    }

    private String encode() {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(((zombies ? "z:" : "o:") + afterId + ":" + source).getBytes(UTF_8));
    }
}
