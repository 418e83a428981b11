package io.lockwatch.core.witness;

import io.lockwatch.core.time.DatabaseClock;
import io.lockwatch.events.Signature;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Several witnesses as one. Alive beats proof, proof beats suspicion, and suspicion beats no evidence. */
public final class CombinedWitness implements Witness {
    private static final List<Class<? extends Evidence>> STRONGEST_FIRST =
            List.of(Evidence.Alive.class, Evidence.Proof.class, Evidence.Suspicion.class, Evidence.None.class);

    private final List<Witness> witnesses;

    /** There must be at least one. Among equal answers, the first witness's is given. */
    public CombinedWitness(List<Witness> witnesses) {
        this.witnesses = List.copyOf(witnesses);
    }

    @Override
    public Evidence evidence(Heartbeat heartbeat, DatabaseClock clock) {
        return witnesses.stream()
                .map(witness -> witness.evidence(heartbeat, clock))
                .min(Comparator.comparingInt(evidence -> STRONGEST_FIRST.indexOf(evidence.getClass())))
                .orElseThrow();
    }

    @Override
    public void hear(Heartbeat heartbeat, DatabaseClock clock) {
        witnesses.forEach(witness -> witness.hear(heartbeat, clock));
    }

    @Override
    public void onChange(Consumer<Set<String>> listener) {
        witnesses.forEach(witness -> witness.onChange(listener));
    }

    /** One blind witness is enough: it may be the one that would have seen the holder alive. */
    @Override
    public Optional<String> blindness() {
        return witnesses.stream()
                .flatMap(witness -> witness.blindness().stream())
                .findFirst();
    }

    @Override
    public boolean isBlindTo(String host, Optional<Signature> signature) {
        return witnesses.stream().anyMatch(witness -> witness.isBlindTo(host, signature));
    }

    @Override
    public boolean isWhollyBlind() {
        return witnesses.stream().anyMatch(Witness::isWhollyBlind);
    }

    @Override
    public Set<String> hostsInDoubt(DoubtScope scope) {
        return witnesses.stream()
                .flatMap(witness -> witness.hostsInDoubt(scope).stream())
                .collect(Collectors.toSet());
    }

    @Override
    public void forget(DoubtScope scope) {
        witnesses.forEach(witness -> witness.forget(scope));
    }

    @Override
    public boolean mayMissNamesake(String host, Optional<Signature> signature) {
        return witnesses.stream().anyMatch(witness -> witness.mayMissNamesake(host, signature));
    }

    @Override
    public long refresh(Duration patience) {
        return witnesses.stream()
                .mapToLong(witness -> witness.refresh(patience))
                .max()
                .orElseThrow();
    }
}
