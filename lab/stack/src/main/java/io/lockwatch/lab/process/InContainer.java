package io.lockwatch.lab.process;

import com.github.dockerjava.api.DockerClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.startupcheck.StartupCheckStrategy;

/** A program in a container that shares the host's network and the workspace, so that its flags stay the same. */
record InContainer(String name, GenericContainer<?> container) implements Started {
    static boolean dockerAnswers() {
        return DockerClientFactory.instance().isDockerAvailable();
    }

    static InContainer start(Program program, List<String> arguments, Path workspace) {
        String owner = LabException.call(
                "Cannot read " + workspace,
                () -> Files.getAttribute(workspace, "unix:uid").toString());
        GenericContainer<?> container = new GenericContainer<>(program.image);
        container
                .withNetworkMode("host")
                .withFileSystemBind(workspace.toString(), workspace.toString(), BindMode.READ_WRITE)
                .withCreateContainerCmdModifier(command -> command.withEntrypoint(program.executable)
                        .withCmd(arguments)
                        .withUser(owner))
                .withStartupCheckStrategy(new LeftToTheCaller())
                .start();
        return new InContainer(program.executable, container);
    }

    @Override
    public boolean isAlive() {
        return container.isRunning();
    }

    @Override
    public String log() {
        return container.getLogs();
    }

    @Override
    public void signal(String signal) {
        container
                .getDockerClient()
                .killContainerCmd(container.getContainerId())
                .withSignal(signal)
                .exec();
    }

    @Override
    public void close() {
        container.stop();
    }

    /** Some programs are servers and some end at once; the caller knows what to wait for. */
    private static final class LeftToTheCaller extends StartupCheckStrategy {
        @Override
        public StartupStatus checkStartupState(DockerClient client, String containerId) {
            return StartupStatus.SUCCESSFUL;
        }
    }
}
