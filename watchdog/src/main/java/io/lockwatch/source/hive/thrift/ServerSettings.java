package io.lockwatch.source.hive.thrift;

import io.lockwatch.core.source.SourceException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.ConfigValSecurityException;

/** Asks one metastore for its settings. */
public final class ServerSettings {
    private ServerSettings() {}

    /** Those that it has a value for and will tell. */
    public static Map<String, String> ask(ThriftClient client, Collection<String> keys) throws SourceException {
        return client.read("tell its settings", metastore -> {
            Map<String, String> values = new HashMap<>();
            for (String key : keys) {
                try {
                    values.put(key, metastore.get_config_value(key, ""));
                } catch (ConfigValSecurityException hidden) {
                    values.remove(key);
                }
            }
            return values;
        });
    }
}
