package io.lockwatch.core.locks;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SignedAgentTest {
    private static final String SIGNED =
            "Iceberg-0b1c2d3e-0000-4000-8000-000000000001 lw1 i=1.10.1 p=4711 s=mjqf3k2a u=7f3a9c1e y=1_2 j=orders";

    @Property(tries = 2_000, seed = "20261230")
    void damagedSignatureIsUnsignedOrHoldsOnlyPlainText(
            @ForAll @IntRange(max = 99) int position, @ForAll String damage) {
        SignedAgent.parse(SIGNED.substring(0, position) + damage + SIGNED.substring(position + 1))
                .ifPresent(signature -> {
                    assertThat(String.valueOf(signature.job())).matches("[\\w.-]+");
                    assertThat(signature.iceberg()).matches("\\d+\\.\\d+\\.\\d+");
                });
        assertThat(SignedAgent.parse(SIGNED)).isPresent();
    }
}
