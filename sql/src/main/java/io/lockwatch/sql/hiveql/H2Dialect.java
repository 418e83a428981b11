package io.lockwatch.sql.hiveql;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Rewrites a SELECT for H2. It joins the tokens with spaces, so H2 sees exactly the strings that Hive would, and no two
 * tokens can merge into one of H2's own quotes or comments.
 */
final class H2Dialect {
    private static final Map<String, String> SPELLINGS = Map.of(
            "==", "=",
            "<=>", "is not distinct from",
            "rlike", "regexp",
            "table", "\"table\"",
            "user", "\"user\"",
            "default", "\"default\"");

    private H2Dialect() {}

    static String write(List<Token> tokens, String currentDatabase) {
        StringJoiner sql = new StringJoiner(" ");
        int place = 0;
        while (place < tokens.size()) {
            if (startsWith(tokens, place, "current_database", "(", ")")) {
                sql.add(quote(currentDatabase, "'"));
                place += 3;
            } else {
                sql.add(write(tokens.get(place++)));
            }
        }
        return sql.toString();
    }

    private static String write(Token token) {
        return switch (token.kind()) {
            case QUOTED_NAME -> quote(token.text(), "\"");
            case STRING -> quote(token.text(), "'");
            case WORD, NUMBER, SYMBOL -> SPELLINGS.getOrDefault(token.text(), token.text());
        };
    }

    private static boolean startsWith(List<Token> tokens, int place, String... bare) {
        for (int i = 0; i < bare.length; i++) {
            if (place + i >= tokens.size() || !tokens.get(place + i).is(bare[i])) {
                return false;
            }
        }
        return true;
    }

    private static String quote(String text, String mark) {
        return mark + text.replace(mark, mark + mark) + mark;
    }
}
