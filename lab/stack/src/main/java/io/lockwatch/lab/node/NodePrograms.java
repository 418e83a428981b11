package io.lockwatch.lab.node;

import io.lockwatch.lab.process.Program;
import io.lockwatch.lab.process.Workspace;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What runs inside the node's namespaces. Nothing can be fetched from in there, so it is installed beforehand. */
public final class NodePrograms {
    private static final String RUNTIME = "containerd runc containernetworking-plugins busybox-static";
    private static final String IMAGE_BUILDER = "buildah";

    private NodePrograms() {}

    /** The node, and the servers that the demo and the tests start beside it. */
    static void install(Workspace workspace) {
        runtime(workspace);
        List.of(
                        Program.MYSQL,
                        Program.REDIS,
                        Program.ETCD,
                        Program.KUBE_APISERVER,
                        Program.KUBE_CONTROLLER_MANAGER,
                        Program.KUBE_SCHEDULER,
                        Program.KUBELET,
                        Program.KUBECTL)
                .forEach(workspace::require);
    }

    static void installForTests(Workspace workspace) {
        install(workspace);
        workspace.require(Program.HELM);
        workspace.debian().unpacked(IMAGE_BUILDER);
    }

    /** A command line of Debian's buildah. Only the tests have it. */
    public static ProcessBuilder buildah(Workspace workspace, String... arguments) {
        return command(workspace.debian().unpacked(IMAGE_BUILDER), "buildah", arguments);
    }

    /** A command line of containerd or ctr. */
    static ProcessBuilder ofRuntime(Workspace workspace, String program, String... arguments) {
        return command(runtime(workspace), program, arguments);
    }

    static Path busybox(Workspace workspace) {
        // Debian 13 has moved it.
        Path old = runtime(workspace).resolve("bin/busybox");
        return old.toFile().exists() ? old : runtime(workspace).resolve("usr/bin/busybox");
    }

    static Path networkPlugins(Workspace workspace) {
        return runtime(workspace).resolve("usr/lib/cni");
    }

    private static Path runtime(Workspace workspace) {
        return workspace.debian().unpacked(RUNTIME);
    }

    /** The packages are unpacked and not installed, so each program is told where its helpers and libraries are. */
    private static ProcessBuilder command(Path root, String program, String... arguments) {
        ProcessBuilder builder =
                new ProcessBuilder(root.resolve("usr/bin").resolve(program).toString());
        builder.command().addAll(List.of(arguments));
        String libraries =
                "lib/" + ("amd64".equals(System.getProperty("os.arch")) ? "x86_64" : "aarch64") + "-linux-gnu";
        Map<String, String> environment = builder.environment();
        environment.merge("PATH", both(root, "usr/bin", "usr/sbin"), (old, own) -> own + File.pathSeparator + old);
        environment.put("LD_LIBRARY_PATH", both(root, libraries, "usr/" + libraries));
        return builder;
    }

    private static String both(Path root, String first, String second) {
        return root.resolve(first) + File.pathSeparator + root.resolve(second);
    }
}
