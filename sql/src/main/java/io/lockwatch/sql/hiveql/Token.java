package io.lockwatch.sql.hiveql;

import io.lockwatch.sql.rows.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A piece of a statement, by Hive's rules: backticks quote a name, both quotes a string, and a backslash escapes.
 *
 * @param text without quotes and escapes; a word or a name is in lower case
 */
record Token(Kind kind, String text) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL
    }

    /** Every repetition is possessive, so that a long statement causes neither backtracking nor a stack overflow. */
    private static final Pattern NEXT = Pattern.compile("""
            (?<blank> \\s++ | --[^\\r\\n]*+ | /\\* (?:[^*]++|\\*(?!/))*+ \\*/ )
            | (?<word> [\\p{L}_][\\p{L}\\d_]*+ )
            | (?<name> ` (?:[^`]++|``)*+ ` )
            | (?<string> ' (?:[^'\\\\]++|\\\\.|'')*+ ' | " (?:[^"\\\\]++|\\\\.)*+ " )
            | (?<number> (?:\\d++\\.?+\\d*+|\\.\\d++) (?:[eE][-+]?+\\d++)?+ )
            | (?<unclosed> [`'"] | /\\* )
            | <=> | [<>!=]= | <> | \\|\\| | .
            """, Pattern.COMMENTS | Pattern.DOTALL);

    private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|.)|''", Pattern.DOTALL);

    static List<Token> split(String statement) {
        List<Token> tokens = new ArrayList<>();
        for (Matcher next = NEXT.matcher(statement); next.find(); ) {
            if (next.group("unclosed") != null) {
                throw Refusal.Kind.INVALID.because(
                        "The " + next.group() + " at character " + (next.start() + 1) + " is never closed. Close it.");
            }
            if (next.group("blank") == null) {
                tokens.add(of(next));
            }
        }
        return tokens;
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** Whether it is that keyword or that symbol. */
    boolean is(String bare) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(bare);
    }

    private static Token of(Matcher match) {
        String text = match.group();
        if (match.group("word") != null) {
            return new Token(Kind.WORD, text.toLowerCase(Locale.ROOT));
        }
        if (match.group("name") != null) {
            return new Token(Kind.QUOTED_NAME, inside(text).replace("``", "`").toLowerCase(Locale.ROOT));
        }
        if (match.group("string") != null) {
            return new Token(
                    Kind.STRING,
                    ESCAPE.matcher(inside(text))
                            .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape, text.charAt(0)))));
        }
        return new Token(match.group("number") != null ? Kind.NUMBER : Kind.SYMBOL, text);
    }

    private static String inside(String quoted) {
        return quoted.substring(1, quoted.length() - 1);
    }

    private static String unescape(MatchResult escape, char quote) {
        String code = escape.group(1);
        if (code == null) {
            return quote == '\'' ? "'" : "''";
        }
        return switch (code) {
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            // These keep their backslash, for LIKE.
            case "%", "_" -> escape.group();
            default -> code.length() == 5 ? Character.toString(Integer.parseInt(code.substring(1), 16)) : code;
        };
    }
}
