package io.lockwatch.core.locks;

import java.util.Locale;
import java.util.regex.Pattern;

/** The form in which host names are compared. */
public final class HostNames {
    private static final String SERVICE_DOMAIN = ".svc.";

    private static final Pattern IP_ADDRESS = Pattern.compile("(\\d+\\.){3}\\d+|[\\p{XDigit}.]*:.*");

    private HostNames() {}

    public static boolean isAddress(String host) {
        return IP_ADDRESS.matcher(host).matches();
    }

    /** Lower case, and without the parts that a witness cannot know: the cluster's domain, and an IPv6 scope. */
    public static String key(String host) {
        String name = host.strip().toLowerCase(Locale.ROOT);
        int scope = name.indexOf('%');
        if (scope > 0 && isAddress(name)) {
            return name.substring(0, scope);
        }
        int domain = name.indexOf(SERVICE_DOMAIN);
        return domain < 0 ? name : name.substring(0, domain) + ".svc";
    }

    /** What all forms of one host's name have in common. */
    public static String firstLabel(String host) {
        String name = key(host);
        int dot = name.indexOf('.');
        return dot < 0 || isAddress(name) ? name : name.substring(0, dot);
    }
}
