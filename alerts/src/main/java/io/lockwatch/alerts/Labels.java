package io.lockwatch.alerts;

import io.lockwatch.events.Event;
import io.lockwatch.events.EventData;
import io.lockwatch.events.Holder;
import io.lockwatch.events.Judged;
import io.lockwatch.events.PodName;
import io.lockwatch.events.Target;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What routes match on. What does not apply, such as the table of a blind source, is absent. */
public record Labels(
        String source,
        List<String> tables,
        @Nullable String user,
        @Nullable String namespace,
        @Nullable String owner) {
    static Labels of(Event event) {
        EventData data = event.data();
        Optional<Holder> holder = data.judged().map(Judged::holder);
        return new Labels(
                data.source(),
                data.lock() == null
                        ? Stream.ofNullable(data.table()).toList()
                        : data.lock().targets().stream()
                                .map(Target::qualifiedName)
                                .distinct()
                                .toList(),
                holder.map(Holder::user).orElse(null),
                holder.map(Holder::pod).map(PodName::namespace).orElse(null),
                data.owner());
    }
}
