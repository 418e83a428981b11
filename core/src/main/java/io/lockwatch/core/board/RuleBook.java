package io.lockwatch.core.board;

import static java.util.Objects.requireNonNull;

import io.lockwatch.core.locks.Claim;
import io.lockwatch.core.locks.TableCache;
import io.lockwatch.core.locks.TablePattern;
import io.lockwatch.core.locks.TablePatterns;
import io.lockwatch.events.Target;
import java.util.ArrayList;
import java.util.List;

/** Looks up what the {@link Rules} say about a lock. Any thread may ask. */
final class RuleBook {
    private record Entry(TablePattern pattern, TableRule rule) {}

    private final Rules rules;
    private final TableRule topLevel;
    private final List<Entry> entries;
    private final TableCache<TableRule> byTable = new TableCache<>(this::find);
    private final TablePatterns protect;
    private final TablePatterns releaseOverdue;

    RuleBook(Rules rules) {
        this.rules = rules;
        topLevel = new TableRule(null, rules.mode(), rules.policy());
        entries = rules.tables().stream()
                .map(rule -> new Entry(new TablePattern(requireNonNull(rule.match())), rule))
                .toList();
        protect = new TablePatterns(rules.protect());
        releaseOverdue = new TablePatterns(rules.releaseOverdue());
    }

    Rules rules() {
        return rules;
    }

    TablePatterns protect() {
        return protect;
    }

    TablePatterns releaseOverdue() {
        return releaseOverdue;
    }

    TableRule ruleFor(Claim claim) {
        return entries.isEmpty()
                ? topLevel
                : claim.targets().stream()
                        .map(byTable::get)
                        .reduce(TableRule::mostCareful)
                        .orElse(topLevel);
    }

    TableRule ruleFor(Target table) {
        return byTable.get(table);
    }

    /** A lock on a database falls under every rule that one of its tables could. */
    private TableRule find(Target target) {
        List<TableRule> fitting = new ArrayList<>();
        boolean coveredWhole = false;
        for (int i = 0; i < entries.size() && !coveredWhole; i++) {
            TablePattern pattern = entries.get(i).pattern();
            if (pattern.covers(target)) {
                fitting.add(entries.get(i).rule());
                coveredWhole = pattern.coversAllOf(target);
            }
        }
        if (!coveredWhole) {
            fitting.add(topLevel);
        }
        return fitting.stream().reduce(TableRule::mostCareful).orElseThrow();
    }
}
