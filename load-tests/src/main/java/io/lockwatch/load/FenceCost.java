package io.lockwatch.load;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockwatch.lab.commits.FenceLab;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What the triggers add to a commit. They come and go between short blocks, so that drift hits both sides alike. */
record FenceCost(FenceLab hive, Report report) {
    private static final int PAIRS = 100;
    private static final int COMMITS_PER_BLOCK = 15;
    private static final double LIMIT_PERCENT = 3;

    void run() {
        List<String> triggers = hive.fence("sql", "--json")
                .json()
                .path("statements")
                .valueStream()
                .map(JsonNode::asText)
                .filter(sql -> sql.contains("ON TABLE_PARAMS FOR EACH ROW"))
                .toList();
        List<Double> plain = new ArrayList<>();
        List<Double> fenced = new ArrayList<>();
        for (int pair = 0; pair < PAIRS; pair++) {
            for (boolean withFence : pair % 2 == 0 ? List.of(true, false) : List.of(false, true)) {
                hive.mysql()
                        .column(
                                "SELECT TRIGGER_NAME FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_TABLE = 'TABLE_PARAMS'")
                        .forEach(name -> hive.mysql().execute("DROP TRIGGER hive." + name));
                if (withFence) {
                    triggers.forEach(sql -> hive.mysql().execute("USE hive; " + sql));
                }
                hive.writer(0).beginSeries(hive.newTable(), "c", COMMITS_PER_BLOCK);
                (withFence ? fenced : plain)
                        .add(Sample.ofMillis(hive.writer(0).awaitSeries().values())
                                .quantile(0.5));
            }
            if (pair % 20 == 19) {
                Report.progress("cost: " + (pair + 1) + " of " + PAIRS + " pairs of blocks");
            }
        }
        Sample percent = new Sample(IntStream.range(0, PAIRS)
                .mapToObj(i -> 100 * Math.log(fenced.get(i) / plain.get(i)))
                .toList());
        report.add(
                "cost per commit",
                Map.of(
                        "commitsEachWay", PAIRS * COMMITS_PER_BLOCK,
                        "plainMillis", Sample.rounded(new Sample(plain).mean()),
                        "fencedMillis", Sample.rounded(new Sample(fenced).mean()),
                        "percent", Sample.rounded(percent.mean()),
                        "margin95", Sample.rounded(percent.margin())));
        report.check(percent.mean() < LIMIT_PERCENT, "the fence costs under 3%");
    }
}
