package io.lockwatch.lab.process;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Class-data archives for the JVMs that the tests start dozens of times, and whose start is mostly class loading. The
 * first start with a classpath lists the classes that it loads, a later one turns that into an archive, and all the rest
 * use it. The test JVMs of one build share the archives, so whoever makes a step's marker file does that step.
 */
public final class ClassData {
    /** By then the first JVM has loaded what it needs. */
    private static final Duration TRAINING = Duration.ofSeconds(25);

    private final Workspace workspace;
    private final String classpath;
    private final Path folder;

    /** A JVM may add more to its classpath, but only after these jars. */
    public ClassData(Workspace workspace, List<Path> jars) {
        this.workspace = workspace;
        classpath = jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
        // An archive fits only the very jars that it was made from.
        long built = jars.stream()
                .flatMap(jar -> jar.endsWith("*")
                        ? Stream.of(requireNonNull(
                                requireNonNull(jar.getParent()).toFile().listFiles()))
                        : Stream.of(jar.toFile()))
                .filter(file -> file.getName().endsWith(".jar"))
                .mapToLong(File::lastModified)
                .sum();
        folder = workspace
                .home()
                .resolve("lab/stack/target/class-data/" + Integer.toHexString(Objects.hash(classpath, built)));
    }

    public List<String> jvmOptions() {
        Path list = folder.resolve("classes");
        if (!Files.exists(archive()) && folder.toFile().mkdirs()) {
            return List.of("-XX:DumpLoadedClassList=" + list);
        }
        long age = System.currentTimeMillis() - folder.toFile().lastModified();
        if (!Files.exists(archive())
                && age > TRAINING.toMillis()
                && Files.exists(list)
                && folder.resolve("dumping").toFile().mkdir()) {
            LabException.run("Cannot make a class-data archive", () -> dump(list));
        }
        return optionsIfReady();
    }

    /** For a JVM that cannot write to the checkout. */
    public List<String> optionsIfReady() {
        return Files.exists(archive()) ? List.of("-XX:SharedArchiveFile=" + archive(), "-Xlog:cds*=off") : List.of();
    }

    private void dump(Path list) throws IOException {
        // The first JVM may be in the middle of a line.
        String classes = Files.readString(list);
        Path whole = Files.writeString(
                folder.resolve("dumping/classes"), classes.substring(0, classes.lastIndexOf('\n') + 1));
        Path draft = folder.resolve("dumping/archive");
        workspace
                .start(
                        "class-data",
                        new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-Xshare:dump",
                                "-XX:+UseSerialGC",
                                "-XX:SharedClassListFile=" + whole,
                                "-XX:SharedArchiveFile=" + draft,
                                "-cp",
                                classpath))
                .awaitSuccess();
        Files.move(draft, archive(), StandardCopyOption.ATOMIC_MOVE);
    }

    private Path archive() {
        return folder.resolve("archive.jsa");
    }
}
