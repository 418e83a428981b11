package io.lockwatch.events.text;

import java.util.regex.Pattern;

/** A pattern in which {@code *} stands for any text and {@code ?} for one character. Case is ignored. */
public final class Glob {
    private final Pattern pattern;

    public Glob(String glob) {
        String regex = Pattern.quote(glob).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
        pattern = Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    }

    public boolean matches(String text) {
        return pattern.matcher(text).matches();
    }
}
