package io.lockwatch.lab.process;

import java.util.concurrent.Callable;

/** The lab could not do something. The message says what, and how to go on. */
public final class LabException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LabException(String message) {
        super(message);
    }

    public LabException(String message, Throwable cause) {
        super(message + ": " + cause.getMessage(), cause);
    }

    /** A step that throws checked exceptions. */
    @FunctionalInterface
    public interface Step {
        void run() throws Exception;
    }

    /** For the many calls whose failure ends a demo or a test, whatever its type. */
    public static <T> T call(String failure, Callable<T> call) {
        try {
            return call.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new LabException(failure, e);
        }
    }

    public static void run(String failure, Step step) {
        call(failure, () -> {
            step.run();
            return true;
        });
    }
}
