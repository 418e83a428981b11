package io.lockwatch.sql.hiveql;

import io.lockwatch.sql.rows.Refusal;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The tokens of one statement, and how far they have been read. */
final class TokenCursor {
    private final List<Token> tokens;
    private int place;

    TokenCursor(String statement) {
        List<Token> all = Token.split(statement);
        int end = all.size();
        while (end > 0 && all.get(end - 1).is(";")) {
            end--;
        }
        tokens = all.subList(0, end);
        if (tokens.stream().anyMatch(token -> token.is(";"))) {
            throw Refusal.Kind.INVALID.because("This is more than one statement. Send them one at a time.");
        }
    }

    List<Token> all() {
        return tokens;
    }

    boolean atEnd() {
        return place == tokens.size();
    }

    /** Whether one of these keywords or symbols is next. */
    boolean peek(String... choices) {
        return !atEnd() && Stream.of(choices).anyMatch(tokens.get(place)::is);
    }

    /** Like {@link #peek}, and moves past the token if it matches. */
    boolean accept(String... choices) {
        boolean seen = peek(choices);
        place += seen ? 1 : 0;
        return seen;
    }

    void expect(String bare) {
        next(bare, token -> token.is(bare));
    }

    void expectEnd() {
        if (!atEnd()) {
            throw unexpected("the end of the statement");
        }
    }

    String name() {
        return next("a name", Token::isName);
    }

    String value() {
        return next("a value in quotes", token -> token.kind() != Token.Kind.SYMBOL);
    }

    Refusal unexpected(String expected) {
        String found = atEnd() ? "nothing" : "'" + tokens.get(place).text() + "'";
        return Refusal.Kind.INVALID.because("Expected " + expected + ", but found " + found + ".");
    }

    private String next(String expected, Predicate<Token> fits) {
        if (atEnd() || !fits.test(tokens.get(place))) {
            throw unexpected(expected);
        }
        return tokens.get(place++).text();
    }
}
