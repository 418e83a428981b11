package io.lockwatch.lab.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Alertmanager, promtool, Chromium and MariaDB, which conda-forge does not have. If they are not on PATH, Debian's packages are
 * unpacked into the cache. That needs no root, and changes nothing else on the machine.
 */
public final class DebianPrograms {
    private static final String PACKAGES =
            "prometheus-alertmanager prometheus chromium chromium-driver fonts-dejavu-core mariadb-server-core mariadb-client";
    private static final Duration LIMIT = Duration.ofMinutes(10);

    private static final String UNPACK = """
            set -e
            mkdir -p "$0/lists/partial" "$0/apt/archives/partial"
            apt() { apt-get -q -o "Dir::State::Lists=$0/lists" -o "Dir::Cache=$0/apt" -o Debug::NoLocking=1 "$@"; }
            apt update
            apt install -y --download-only --reinstall --no-install-recommends $1
            for package in "$0"/apt/archives/*.deb; do dpkg-deb -x "$package" "$0"; done
            rm -r "$0/lists" "$0/apt"
            """;

    /** A program, under the names that it has on PATH and its place in Debian's package. */
    public enum Tool {
        ALERTMANAGER("usr/bin/prometheus-alertmanager", "alertmanager prometheus-alertmanager"),
        PROMTOOL("usr/bin/promtool", "promtool"),
        CHROMIUM("usr/lib/chromium/chromium", "chromium chromium-browser google-chrome"),
        MARIADB("usr/sbin/mariadbd", "mariadbd"),
        MARIADB_INSTALL("usr/bin/mariadb-install-db", "mariadb-install-db"),
        MARIADB_CLIENT("usr/bin/mariadb", "mariadb"),
        MARIADB_DUMP("usr/bin/mariadb-dump", "mariadb-dump"),
        CHROMEDRIVER("usr/bin/chromedriver", "chromedriver");

        private final String inPackage;
        private final String names;

        Tool(String inPackage, String names) {
            this.inPackage = inPackage;
            this.names = names;
        }
    }

    private final Workspace workspace;
    private final Programs programs;
    private final Path root;

    DebianPrograms(Workspace workspace, Programs programs) {
        this.workspace = workspace;
        this.programs = programs;
        root = folderFor(PACKAGES);
    }

    /** Unpacks other packages, with those of their dependencies that this machine lacks. Returns their root folder. */
    public Path unpacked(String packages) {
        Path folder = folderFor(packages);
        LabException.run(
                "Cannot use " + folder,
                () -> programs.installOnce(
                        folder, () -> download(packages, folder, "apt-get must be able to fetch " + packages + ".")));
        return folder;
    }

    public boolean canUnpack() {
        return programs.onPath("apt-get").findAny().isPresent();
    }

    public Path find(Tool tool) {
        return Stream.of(tool.names.split(" "))
                .flatMap(programs::onPath)
                .findFirst()
                .orElseGet(() -> {
                    LabException.run("Cannot use " + root, () -> programs.installOnce(root, this::unpack));
                    return starter(tool);
                });
    }

    /** The folder that the program's package was made to be installed under. */
    public Path prefixOf(Tool tool) {
        Path program = find(tool);
        return program.startsWith(root)
                ? root.resolve("usr")
                : program.resolve("../..").normalize();
    }

    private Path starter(Tool tool) {
        return root.resolve(tool.name().toLowerCase(Locale.ROOT));
    }

    /** Named after the list, so that a cache made for another list is not taken for whole. */
    private Path folderFor(String packages) {
        return programs.cache().resolve("debian-" + Integer.toHexString(packages.hashCode()));
    }

    private void download(String packages, Path folder, String fix) throws InterruptedException {
        if (!canUnpack()) {
            throw new LabException(fix);
        }
        try (Child child =
                workspace.start("apt", new ProcessBuilder("sh", "-c", UNPACK, folder.toString(), packages))) {
            if (!child.process().waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)
                    || child.process().exitValue() != 0) {
                throw new LabException("Debian's packages could not be unpacked. " + fix + "\n" + child.log());
            }
        }
    }

    private void unpack() throws IOException, InterruptedException {
        download(
                PACKAGES,
                root,
                "Put alertmanager, promtool, chromium, chromedriver and MariaDB on PATH. On Debian: apt-get install "
                        + PACKAGES);
        relocate(root.resolve(Tool.ALERTMANAGER.inPackage));
        for (Tool tool : Tool.values()) {
            workspace.write(starter(tool), """
                    #!/bin/sh
                    cd "$(dirname "$0")"
                    for folder in "$PWD"/usr/lib/*-gnu "$PWD"/usr/lib/*-gnu/pulseaudio "$PWD"/lib/*-gnu; do
                      export LD_LIBRARY_PATH="$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
                    done
                    export XDG_DATA_HOME="$PWD/usr/share"
                    exec "$PWD/%s" "$@"
                    """.formatted(tool.inPackage));
            if (!starter(tool).toFile().setExecutable(true)) {
                throw new IOException(starter(tool) + " cannot be made executable");
            }
        }
    }

    /** Debian's build reads its templates from a fixed place. As conda does, this rewrites that path to one of the same length. */
    private static void relocate(Path program) throws IOException {
        String bytes = Files.readString(program, StandardCharsets.ISO_8859_1);
        Files.writeString(
                program,
                bytes.replace("/usr/share/prometheus/alertmanager", "usr//share/prometheus/alertmanager"),
                StandardCharsets.ISO_8859_1);
    }
}
