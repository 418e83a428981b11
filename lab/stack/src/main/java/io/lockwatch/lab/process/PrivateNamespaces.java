package io.lockwatch.lab.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs a JVM in user, network, mount, pid, IPC and UTS namespaces of its own, so that a kubelet started there can change
 * nothing on the machine. The network has no uplink. When that JVM ends, the kernel ends all that it has started.
 */
public final class PrivateNamespaces {
    public static final String HOST_NAME = "node-1";
    public static final String BRIDGE = "pods";
    public static final String BRIDGE_ADDRESS = "10.77.0.1";
    public static final String KUBERNETES_SERVICE = "10.96.0.1";

    private static final String MARKER = "LOCKWATCH_LAB_NAMESPACES";
    private static final List<String> OWN_FOLDERS = List.of("/run", "/var/lib", "/var/log");
    private static final List<String> OTHER_NAMESPACES =
            List.of("unshare", "--net", "--mount", "--uts", "--ipc", "--pid", "--fork", "--kill-child", "--mount-proc");

    /** Only the parent can map more than one id. A program started before that would have no rights. */
    private static final String AWAIT_IDS = """
            until read -r _ </proc/self/gid_map; do sleep 0.02; done
            exec "$@"
            """;

    /** This shell stays as process 1, and so collects the orphans. Its $0 is busybox. */
    private static final String FURNISH =
            """
            set -e
            "$0" hostname %1$s
            "$0" ip link set lo up
            "$0" ip address add %4$s/32 dev lo
            "$0" ip link add %2$s type bridge
            # Else the bridge takes the lowest hardware address among the pods, and changes it as they come and go.
            "$0" ip link set %2$s address 02:00:00:00:00:01
            "$0" ip address add %3$s/24 dev %2$s
            "$0" ip link set %2$s up
            while read -r _ place type _; do
              case $type in cgroup*) mount -o remount,bind,ro "$place" ;; esac
            done </proc/mounts
            for folder in %5$s; do mount -t tmpfs lab "$folder"; done
            # A disk of the kubelet's own, small enough for a test to fill.
            mkdir /var/lib/kubelet
            mount -t tmpfs -o size=1g kubelet /var/lib/kubelet
            printf '127.0.0.1 localhost\\n%3$s %1$s\\n' >/run/hosts
            mount --bind /run/hosts /etc/hosts
            "$@"
            """.formatted(HOST_NAME, BRIDGE, BRIDGE_ADDRESS, KUBERNETES_SERVICE, String.join(" ", OWN_FOLDERS));

    private PrivateNamespaces() {}

    public static boolean isInside() {
        return System.getenv(MARKER) != null;
    }

    /** Whether that file of the machine cannot be seen from inside. */
    public static boolean hides(Path file) {
        return OWN_FOLDERS.stream().anyMatch(file::startsWith);
    }

    /** Why this user cannot make them on this machine, if that is so. */
    public static Optional<String> obstacle() {
        if (!"Linux".equals(System.getProperty("os.name"))) {
            return Optional.of("It needs Linux.");
        }
        if (!"root".equals(System.getProperty("user.name"))) {
            return Optional.of("It needs root.");
        }
        List<String> trial = new ArrayList<>(List.of("unshare", "--map-root-user"));
        trial.addAll(OTHER_NAMESPACES);
        trial.add("true");
        return LabException.call("Cannot try unshare", () -> {
            try {
                Process process =
                        new ProcessBuilder(trial).redirectErrorStream(true).start();
                String complaint = new String(process.getInputStream().readAllBytes(), UTF_8);
                return process.waitFor() == 0
                        ? Optional.empty()
                        : Optional.of("It needs namespaces of its own ("
                                + complaint.lines().findFirst().orElse("unshare failed") + ").");
            } catch (IOException e) {
                return Optional.of("It needs unshare, from util-linux.");
            }
        });
    }

    /** Runs {@code java} with those arguments and this JVM's input and output. Returns its exit status. */
    public static int runJava(Path busybox, List<String> arguments) throws IOException, InterruptedException {
        Path temporary = Files.createTempDirectory("lockwatch-node-");
        Reaper reaper = new Reaper(temporary);
        List<String> command = new ArrayList<>(List.of("unshare", "--user", "sh", "-c", AWAIT_IDS, "sh"));
        command.addAll(OTHER_NAMESPACES);
        command.addAll(List.of("sh", "-c", FURNISH, busybox.toString(), java(), "-Djava.io.tmpdir=" + temporary));
        // The JVM names a file in /tmp after its process id, which another namespace may have too.
        command.add("-XX:-UsePerfData");
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.environment().put(MARKER, "1");
        Process process = builder.start();
        reaper.watch(process);
        mapIds(Path.of("/proc", Long.toString(process.pid())));
        int status = process.waitFor();
        reaper.dismiss();
        return status;
    }

    /** The program that runs this JVM. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    private static void mapIds(Path process) throws IOException {
        Path outer = Files.readSymbolicLink(Path.of("/proc/self/ns/user"));
        Await.until(
                "the user namespace is there",
                () -> !Files.readSymbolicLink(process.resolve("ns/user")).equals(outer));
        for (String map : List.of("uid_map", "gid_map")) {
            Files.writeString(process.resolve(map), "0 0 65536\n");
        }
    }
}
