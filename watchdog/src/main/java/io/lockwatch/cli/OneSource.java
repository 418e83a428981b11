package io.lockwatch.cli;

import io.lockwatch.config.ConfigException;
import io.lockwatch.config.MetastoreSettings;
import io.lockwatch.config.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of a command that works on a single metastore. */
final class OneSource {
    @Option(names = "--source", paramLabel = "NAME", description = "Which metastore, if the configuration has several.")
    private @Nullable String source;

    @Mixin
    private SourceOptions options = new SourceOptions();

    boolean isGiven() {
        return options.count() > 0;
    }

    Settings settings() {
        return options.settings();
    }

    MetastoreSettings among(Settings settings) {
        List<MetastoreSettings> all = settings.metastores();
        List<MetastoreSettings> fitting = all.stream()
                .filter(metastore -> source == null || metastore.name().equals(source))
                .toList();
        if (fitting.size() != 1) {
            throw new ConfigException("Say which metastore with --source: one of "
                    + all.stream().map(MetastoreSettings::name).toList() + ".");
        }
        return fitting.get(0);
    }
}
