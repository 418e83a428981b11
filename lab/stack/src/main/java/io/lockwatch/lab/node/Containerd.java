package io.lockwatch.lab.node;

import io.lockwatch.lab.process.PrivateNamespaces;
import io.lockwatch.lab.process.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;

/** The node's container runtime. It uses no control groups, so containers have no limits. */
final class Containerd {
    static final Path SOCKET = Path.of("/run/containerd/containerd.sock");

    /** No registry can be reached, so the one image that pods need is made here. Its $0 is a folder, $1 busybox. */
    private static final String PACK_BARE_IMAGE = """
            set -e
            cd "$0"
            mkdir -p root/etc
            mkdir -m 1777 root/tmp
            cp "$1" root/busybox
            for folder in bin sbin lib lib64; do ln -s "usr/$folder" "root/$folder"; done
            echo 'root:x:0:0::/tmp:/bin/sh' >root/etc/passwd
            tar -cf layer.tar -C root .
            digest=$(sha256sum layer.tar)
            cat >config.json <<END
            {"os": "linux", "architecture": "$(dpkg --print-architecture)",
             "config": {"Cmd": ["/busybox", "sleep", "inf"], "Env": ["PATH=$3:/usr/bin"]},
             "rootfs": {"type": "layers", "diff_ids": ["sha256:${digest%% *}"]}}
            END
            cat >manifest.json <<END
            [{"RepoTags": ["$2"], "Config": "config.json", "Layers": ["layer.tar"]}]
            END
            tar -cf image.tar manifest.json config.json layer.tar
            """;

    private final Workspace workspace;

    Containerd(Workspace workspace) {
        this.workspace = workspace;
        Path folder = workspace.newFolder("containerd");
        Path networks = workspace.newFolder("networks");
        workspace.write(networks.resolve("pods.conflist"), """
                {"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "%s",
                  "ipam": {"type": "host-local", "subnet": "%s/24", "gateway": "%s", "routes": [{"dst": "%s/32"}]}}]}
                """.formatted(
                        PrivateNamespaces.BRIDGE,
                        Node.ADDRESS.replaceFirst("\\d+$", "0"),
                        Node.ADDRESS,
                        PrivateNamespaces.KUBERNETES_SERVICE));
        Path config = workspace.write(folder.resolve("config.toml"), """
                version = 2
                [plugins."io.containerd.internal.v1.opt"]
                path = "%1$s/opt"
                [plugins."io.containerd.grpc.v1.cri"]
                sandbox_image = "%2$s"
                disable_apparmor = true
                disable_cgroup = true
                restrict_oom_score_adj = true
                cni = {bin_dir = "%3$s", conf_dir = "%4$s"}
                """.formatted(
                        folder, Node.IMAGE, NodePrograms.networkPlugins(workspace), networks));
        workspace
                .start("containerd", NodePrograms.ofRuntime(workspace, "containerd", "--config", config.toString()))
                .await("listens", () -> Files.exists(SOCKET));
        Path image = workspace.newFolder("image");
        workspace
                .start(
                        "tar",
                        new ProcessBuilder(
                                "sh",
                                "-c",
                                PACK_BARE_IMAGE,
                                image.toString(),
                                NodePrograms.busybox(workspace).toString(),
                                Node.IMAGE,
                                Path.of(System.getProperty("java.home"), "bin").toString()))
                .awaitSuccess();
        importImage(image.resolve("image.tar"));
    }

    void importImage(Path archive) {
        workspace
                .start(
                        "ctr",
                        NodePrograms.ofRuntime(
                                workspace, "ctr", "--namespace", "k8s.io", "images", "import", archive.toString()))
                .awaitSuccess();
    }

    /** Where the id of a container's first process is kept while it runs. */
    static Path pidFile(String containerId) {
        return SOCKET.resolveSibling("io.containerd.runtime.v2.task/k8s.io")
                .resolve(containerId.replace("containerd://", ""))
                .resolve("init.pid");
    }
}
