package io.lockwatch.lab.demo;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockwatch.lab.Lab;
import io.lockwatch.lab.RunningLockwatch;
import io.lockwatch.lab.node.NodeJvm;
import io.lockwatch.lab.process.LabException;
import io.lockwatch.lab.process.PrivateNamespaces;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** {@code ./lockwatch demo}. It exits with 1 if any step fails. */
public final class Demo {
    private static final String USAGE = """
            Usage: lockwatch demo [--keep]
            Starts a real stack on loopback, kills a real writer under its lock and shows the release.
            Then two writers only pause: one keeps its lock, and the fence refuses the other's stale commit.
            As root on Debian, the writer's pod runs on a real Kubernetes node, in namespaces of its own.
              --keep   Leaves the stack running until Ctrl-C, within your reach and so without that node.""";

    private Demo() {}

    public static void main(String[] arguments) {
        List<String> flags = List.of(arguments);
        if (flags.contains("--help") || flags.contains("-h")) {
            System.out.println(USAGE);
        } else if (flags.isEmpty() || flags.equals(List.of("--keep"))) {
            System.exit(playOnNodeIfPossible(!flags.isEmpty()));
        } else {
            System.err.println("lockwatch: demo takes no argument but --keep.");
            System.exit(2);
        }
    }

    private static int playOnNodeIfPossible(boolean keep) {
        if (!PrivateNamespaces.isInside()) {
            Optional<String> obstacle = keep
                    ? Optional.of("With --keep you could not reach the servers inside its network.")
                    : NodeJvm.prepare();
            if (obstacle.isEmpty()) {
                return NodeJvm.rerun(Demo.class, List.of());
            }
            System.out.println(
                    "The real Kubernetes node is left out, and the lab writes the pods' statuses. " + obstacle.get());
        }
        return play(keep);
    }

    private static int play(boolean keep) {
        Narrator narrator = new Narrator();
        try (Lab lab = new Lab(narrator::say)) {
            try {
                Story story = new Story(lab, narrator, "");
                List<String> times = new ArrayList<>(story.deadWriter());
                times.add(story.pausedWriter(() -> {}));
                times.add(story.overtakenWriter());
                showPage(story.slackMessages().get(1).json(), narrator);
                narrator.chapter("Measured");
                times.forEach(line -> System.out.println("  " + line));
                if (keep) {
                    stayUp(lab, story.lockwatch(), narrator);
                }
                return 0;
            } catch (LabException | CompletionException e) {
                // After Ctrl-C, whatever was under way fails. That is no news.
                if (!lab.workspace().isClosed()) {
                    System.err.println("lockwatch: the demo failed. "
                            + (e instanceof LabException ? e : requireNonNullElse(e.getCause(), e)).getMessage());
                }
                return 1;
            }
        }
    }

    private static void showPage(JsonNode message, Narrator narrator) {
        narrator.chapter("The page that the paused writer's owner got (a local stand-in played Slack)");
        message.path("blocks")
                .valueStream()
                .flatMap(block -> block.has("text")
                        ? Stream.of(block.get("text"))
                        : block.path("fields").valueStream())
                .flatMap(text -> text.path("text")
                        .asText()
                        .replaceFirst("```", "    ")
                        .replace("```", "")
                        .lines())
                .forEach(line -> System.out.println("  | " + line));
    }

    private static void stayUp(Lab lab, RunningLockwatch lockwatch, Narrator narrator) {
        narrator.chapter("The stack runs until Ctrl-C. Try:");
        System.out.println("  The dashboard: " + lockwatch.url() + "/ with the token " + lockwatch.token());
        System.out.println(
                "  curl -H 'Authorization: Bearer " + lockwatch.token() + "' " + lockwatch.url() + "/api/v1/events");
        System.out.println("  ./lockwatch scan --config " + lockwatch.configFile());
        System.out.println("  The metastore is at " + lab.metastore().uri() + ", its database at "
                + lab.mysql().url("hive") + " (root, no password).");
        LabException.run("Interrupted", () -> new CountDownLatch(1).await());
    }
}
