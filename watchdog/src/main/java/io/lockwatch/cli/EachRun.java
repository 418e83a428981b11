package io.lockwatch.cli;

import io.lockwatch.cli.each.ChildProcesses;
import io.lockwatch.cli.each.ProgressScreen;
import io.lockwatch.cli.each.TableOutcomes;
import io.lockwatch.cli.each.TableScheduler;
import io.lockwatch.config.ConfigException;
import io.lockwatch.core.time.Ticker;
import io.lockwatch.support.SystemTicker;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Starts the commands that the rota hands out, each after a fresh look at the locks. */
final class EachRun {
    private static final long LONGEST_NAP = 250;
    private static final Ticker CLOCK = SystemTicker.INSTANCE;

    private final TableScheduler rota;
    private final LockPoller lookout;
    private final ChildProcesses children;
    private final ProgressScreen screen;
    private final Duration blindnessLimit;
    private LockPoller.View view;
    private long nextLook;
    private long blindSince;
    private Optional<Scan.Trouble> blindness = Optional.empty();
    private boolean anyStarted;

    /** Takes the first look, so that nothing is run if the locks cannot be read at all. */
    EachRun(
            TableScheduler rota,
            LockPoller lookout,
            ChildProcesses children,
            ProgressScreen screen,
            Duration blindnessLimit)
            throws LockPoller.Blind {
        this.rota = rota;
        this.lookout = lookout;
        this.children = children;
        this.screen = screen;
        this.blindnessLimit = blindnessLimit;
        view = lookout.look();
        rota.see(view.blockers()::of);
        planLook();
    }

    void run() throws InterruptedException {
        while (true) {
            boolean goesOn = !children.areStopped() && !isBlindForGood();
            if (goesOn) {
                startWhatIsFree();
            }
            if (rota.running() == 0 && (!goesOn || (blindness.isEmpty() && rota.isOver()))) {
                return;
            }
            screen.show(progress());
            long nap = goesOn && rota.hasRoom() ? Math.min(LONGEST_NAP, nextLook - CLOCK.millis()) : LONGEST_NAP;
            children.nextEnding(nap).ifPresent(this::end);
        }
    }

    LockPoller.View lastView() {
        return view;
    }

    /** Why the locks could not be read, if that is how the run ended. */
    Optional<Scan.Trouble> blindness() {
        return blindness;
    }

    private void end(ChildProcesses.Ending ending) {
        rota.end(ending.table(), ending.failure());
        nextLook = CLOCK.millis();
    }

    private void startWhatIsFree() {
        if (rota.hasRoom() && CLOCK.millis() >= nextLook) {
            look();
        }
        while (blindness.isEmpty() && !children.areStopped()) {
            Optional<String> table = rota.next();
            if (table.isEmpty()) {
                return;
            }
            start(table.get());
        }
    }

    private void look() {
        try {
            view = lookout.look();
            rota.see(view.blockers()::of);
            blindness = Optional.empty();
        } catch (LockPoller.Blind blind) {
            blindSince = blindness.isEmpty() ? CLOCK.millis() : blindSince;
            blindness = Optional.of(blind.trouble());
        }
        planLook();
    }

    private void planLook() {
        long left = blindness.isEmpty() ? rota.waitLeft() : 0;
        nextLook = CLOCK.millis() + (left > 0 ? Math.min(left, lookout.pause()) : lookout.pause());
    }

    private boolean isBlindForGood() {
        return blindness.isPresent() && CLOCK.millis() - blindSince >= blindnessLimit.toMillis();
    }

    private void start(String table) {
        try {
            children.start(table);
            anyStarted = true;
        } catch (IOException e) {
            if (!anyStarted) {
                throw new ConfigException("The command cannot be started. Check that its first word is a program on"
                        + " PATH, or an executable file. No shell reads it, so each argument is a word of its own.");
            }
            rota.end(table, Optional.of(new TableOutcomes.Failed(table, null, "the command could not be started")));
        }
    }

    private String progress() {
        TableOutcomes tally = rota.tally();
        return "%d done, %d failed, %d running, %d blocked, %d to go%s"
                .formatted(
                        tally.done().size(),
                        tally.failed().size(),
                        rota.running(),
                        tally.blocked().size(),
                        tally.notRun().size(),
                        blindness.isPresent() ? ", locks unreadable" : "");
    }
}
