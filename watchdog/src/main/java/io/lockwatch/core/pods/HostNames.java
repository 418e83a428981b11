package io.lockwatch.core.pods;

import java.util.Locale;

/** The form in which host names are compared. */
public final class HostNames {
    private static final String SERVICE_DOMAIN = ".svc.";

    private HostNames() {}

    /** Lower case, and without the cluster's own domain, which a pod's description does not give. */
    public static String key(String host) {
        String name = host.strip().toLowerCase(Locale.ROOT);
        int domain = name.indexOf(SERVICE_DOMAIN);
        return domain < 0 ? name : name.substring(0, domain) + ".svc";
    }

    /** What all forms of one host's name have in common. */
    public static String firstLabel(String host) {
        String name = key(host);
        int dot = name.indexOf('.');
        return dot < 0 ? name : name.substring(0, dot);
    }
}
