package io.lockwatch.lab.process;

import java.util.concurrent.Callable;

/** A program that the lab has started, as a process or in a container. */
public interface Started extends AutoCloseable {
    String name();

    boolean isAlive();

    /** All that it has printed. */
    String log();

    /** Sends a signal such as {@code STOP} or {@code CONT}. */
    void signal(String name);

    /** Kills it. */
    @Override
    void close();

    default void awaitExit() {
        Await.until(name() + " has ended", () -> !isAlive());
    }

    default String awaitOutput() {
        awaitExit();
        return log();
    }

    /** Fails at once, with the end of the log, if the program ends first. */
    default void await(String what, Callable<Boolean> condition) {
        Await.until(name() + " " + what, () -> {
            if (!isAlive()) {
                String log = log();
                throw new LabException(name() + " has ended. The end of its log:\n"
                        + log.substring(Math.max(0, log.length() - 2_000)));
            }
            return condition.call();
        });
    }

    default void awaitPort(int port) {
        await("listens", () -> Ports.isOpen(port));
    }
}
