package io.lockwatch.it;

import static io.lockwatch.it.Stack.LAB;
import static io.lockwatch.it.Tables.minutesAgo;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockwatch.core.Row;
import io.lockwatch.events.EventType;
import io.lockwatch.events.PodName;
import io.lockwatch.lab.ContainerReport;
import io.lockwatch.lab.LabPod;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.process.Await;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class DashboardIT {
    private static final String MAIN = "flink-main-container";
    private static final String BACKGROUND = "getComputedStyle(document.body).backgroundColor";
    private static final String FITS = "document.documentElement.scrollWidth <= screen.width";

    private final Tables tables = new Tables();

    @Test
    void showsChainsLiveAndReleasesAndPausesByKeyboardAlone() throws IOException {
        String namespace = Stack.newNamespace(Map.of("lockwatch.io/owner", "team-orders"));
        try (RunningLockwatch lockwatch =
                        Stack.run(Stack.ENFORCE + tables.yaml() + Stack.watchingPods(LAB.kubernetes(), namespace));
                Browser browser = new Browser(1200, 900, false)) {
            logIn(browser, lockwatch);
            browser.awaitText("#blocked", "Nothing is blocked");
            browser.awaitText("#live", "live");
            stageAnIncident(lockwatch, namespace);
            browser.awaitText("#blocked", "sales.orders is blocked by a zombie");
            browser.awaitText("#chains .tree", "#4713");
            browser.awaitText("#release-chart", "latest:");
            assertThat(browser.text("#health")).contains("lockwatch is well");
            assertThat(browser.evaluate(BACKGROUND)).isEqualTo("rgb(244, 245, 247)");
            browser.screenshot("dashboard");

            tabTo(browser, "sales.orders #4711");
            browser.type(Keys.ENTER);
            browser.awaitText("#detail .timeline", "Zombie found");
            assertThat(browser.text("#detail"))
                    .contains("Acquired", "Last heartbeat", "still runs", "team-orders", "Flink orders");
            browser.screenshot("detail");
            browser.type(Keys.TAB, "It is stuck for good", Keys.ENTER);
            browser.awaitText("#outcome", "Not released. It is stalled.");
            tabTo(browser, "force");
            browser.type(Keys.SPACE, Keys.TAB, Keys.ENTER);
            browser.awaitText("#detail .timeline", "Released: It is stuck for good");
            assertThat(tables.ids()).doesNotContain(4711L);

            browser.type(Keys.ESCAPE);
            tabTo(browser, "Pause releases");
            browser.type(Keys.ENTER);
            browser.awaitText("#health", "Automatic releases are paused");

            assertThat(
                            (String)
                                    browser.evaluate(
                                            "[location.href, ...performance.getEntriesByType('resource').map(entry => entry.name)].join('\\n')"))
                    .doesNotContain(lockwatch.token())
                    .satisfies(urls -> assertThat(urls.lines())
                            .hasSizeGreaterThan(10)
                            .allMatch(url -> url.startsWith(lockwatch.url())));
            lockwatch.close();
            browser.awaitText("#health", "lockwatch does not answer");
        }
    }

    @Test
    void staysSmallAndSafeOnADarkPhoneWith100000Locks() throws IOException {
        String hostile = "<img src=x onerror=document.title=1><script>document.title=1</script>\n\u001b[2J";
        tables.insert(Row.lock(1, minutesAgo(20))
                .on("sales", "<b>orders</b>")
                .from(hostile)
                .agent(hostile));
        tables.sql("""
                SET SESSION cte_max_recursion_depth = 100000, sql_log_bin = 0;
                INSERT INTO HIVE_LOCKS (HL_LOCK_EXT_ID, HL_LOCK_INT_ID, HL_TXNID, HL_DB, HL_TABLE, HL_LOCK_STATE, HL_LOCK_TYPE, HL_LAST_HEARTBEAT, HL_USER, HL_HOST)
                WITH RECURSIVE n AS (SELECT 2 AS id UNION ALL SELECT id + 1 FROM n WHERE id < 100000)
                SELECT id, 1, 0, 'sales', IF(id <= 5001, '<b>orders</b>', CONCAT('t', id)), IF(id <= 5001, 'w', 'a'), 'e', %d, 'etl', 'writer' FROM n""".formatted(minutesAgo(0)));
        try (RunningLockwatch lockwatch = Stack.run("policy: {waiter-silence: 1h}\n" + tables.yaml());
                Browser browser = new Browser(390, 844, true)) {
            logIn(browser, lockwatch);
            browser.awaitText("#blocked", "100,000 locks");
            assertThat(browser.text("#chains"))
                    .contains(
                            "sales.<b>orders</b>",
                            "<script>document.title=1</script>\\u000a\\u001b[2J",
                            "and 4,995 more waiters");
            assertThat((Long) browser.evaluate("document.querySelectorAll('*').length"))
                    .isLessThan(1_000);
            assertThat(browser.evaluate(BACKGROUND)).isEqualTo("rgb(18, 21, 27)");
            assertThat(browser.evaluate(FITS)).isEqualTo(true);
            browser.screenshot("phone");

            browser.click("#next");
            browser.awaitText("#locks", "#50");
            browser.click("#table");
            browser.type("sales.t99999", Keys.ENTER);
            browser.awaitText("#locks", "#99999");

            browser.click("#chains button");
            browser.awaitText("#detail dl", "<img src=x");
            assertThat(browser.evaluate(
                            "document.querySelectorAll('body b, main img, dialog img, body script').length"))
                    .isEqualTo(0L);
            assertThat(browser.evaluate(FITS)).isEqualTo(true);
            browser.screenshot("phone-detail");
        }
    }

    private static void logIn(Browser browser, RunningLockwatch lockwatch) {
        browser.open(lockwatch.url());
        browser.awaitText("#login", "needs its token");
        browser.type("x", Keys.ENTER);
        browser.awaitText("#login", "not accepted");
        browser.type(Keys.BACK_SPACE, lockwatch.token(), Keys.ENTER);
    }

    private static void tabTo(Browser browser, String labelOrId) {
        Await.until("the keyboard has reached " + labelOrId, () -> {
            browser.type(Keys.TAB);
            return List.of(
                            browser.evaluate("document.activeElement.textContent"),
                            browser.evaluate("document.activeElement.id"))
                    .contains(labelOrId);
        });
    }

    /** Three dead writers that are released, and a paused one that blocks two others. */
    private void stageAnIncident(RunningLockwatch lockwatch, String namespace) {
        Instant started = Instant.ofEpochMilli(minutesAgo(300));
        for (int id = 4701; id <= 4703; id++) {
            tables.insert(Row.lock(id, minutesAgo(1)).on("web", "clicks").from("clicks-taskmanager-1-" + id % 10));
            flinkPod(namespace, "clicks", id % 10).report(ContainerReport.oomKilled(MAIN, started, Instant.now()));
        }
        flinkPod(namespace, "orders", 3).report(ContainerReport.running(MAIN, started));
        lockwatch.awaitEvent(EventType.ZOMBIE_CLEARED, "4703");
        tables.insert(
                Row.lock(4711, minutesAgo(8)).acquiredAt(minutesAgo(12)).from("orders-taskmanager-1-3"),
                Row.lock(4712, minutesAgo(0)).waiting().from("compaction-driver"),
                Row.lock(4713, minutesAgo(0)).waiting().from("backfill-exec-7"));
    }

    private static LabPod flinkPod(String namespace, String app, int number) {
        return LAB.kubernetes()
                .createPod(
                        new PodName(namespace, app + "-taskmanager-1-" + number),
                        List.of(MAIN),
                        manifest -> manifest.withObject("/metadata/labels")
                                .put("type", "flink-native-kubernetes")
                                .put("app", app));
    }
}
