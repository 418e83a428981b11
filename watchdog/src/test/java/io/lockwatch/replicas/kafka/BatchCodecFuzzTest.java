package io.lockwatch.replicas.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.watch.ChangeBatch;
import io.lockwatch.fuzz.FuzzTarget;
import java.util.List;
import java.util.Optional;

class BatchCodecFuzzTest extends FuzzTarget {
    @Override
    protected List<String> seeds() {
        return List.of("""
                {"format":1,"batch":{"source":"a","stream":"s","sequence":1,"asOf":2,"complete":false,"changes":[]}}""", """
                {"format":1,"batch":{"source":"a","stream":"s","changes":[{"op":"drop-lock","id":1,"part":2},\
                {"op":"put-lock","row":{"id":3,"part":1,"txn":4,"db":"d","table":"t","partition":"p=1","state":"w",\
                "type":"r","heartbeat":5,"acquiredAt":null,"user":"u","host":"h","catalog":"hive"}}]}}""", """
                {"format":1,"batch":{"source":"a","stream":"s","changes":[{"id":1,"op":"drop-txn"},\
                {"op":"put-txn","row":{"id":4,"startedAt":1,"heartbeat":2,"user":"u","host":"h","type":0}}]}}""");
    }

    /** A damaged record is skipped, so there is no exception to allow. */
    @Override
    protected boolean accepts(byte[] input) {
        Optional<ChangeBatch> batch = BatchCodec.decode(new String(input, UTF_8));
        batch.ifPresent(
                read -> assertThat(BatchCodec.decode(BatchCodec.encode(read))).contains(read));
        return batch.isPresent();
    }
}
