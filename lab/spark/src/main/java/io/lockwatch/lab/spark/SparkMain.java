package io.lockwatch.lab.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import javax.script.ScriptException;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Takes its settings from system properties. Each line of input is a tag and then a statement, or {@code scala FILE}.
 * The answer is {@code > TAG MILLISECONDS OUTCOME}.
 */
public final class SparkMain {
    private static final String SCALA = "scala ";
    private static @Nullable ScriptEngine interpreter;

    private SparkMain() {}

    public static void main(String[] arguments) throws IOException {
        SparkSession spark = SparkSession.builder().master("local[1]").getOrCreate();
        BufferedReader statements = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = statements.readLine(); line != null; line = statements.readLine()) {
            String[] parts = line.split(" ", 2);
            long start = System.nanoTime();
            String outcome;
            try {
                outcome = parts[1].startsWith(SCALA)
                        ? runScala(Path.of(parts[1].substring(SCALA.length())))
                        : spark.sql(parts[1]).collectAsList().toString();
            } catch (Exception e) { // Scala throws checked exceptions without declaring them.
                e.printStackTrace();
                outcome = e.getClass().getSimpleName() + ": " + e.getMessage();
            }
            System.out.println(
                    "> " + parts[0] + " " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) + " " + outcome);
        }
        System.exit(0);
    }

    /** In Scala's interpreter, with the names that spark-shell predefines. Answers with the last value. */
    private static String runScala(Path file) throws IOException, ScriptException {
        if (interpreter == null) {
            interpreter = new ScriptEngineManager().getEngineByName("scala");
            interpreter.eval("val spark = org.apache.spark.sql.SparkSession.active");
            interpreter.eval("import spark.implicits._, spark.sql, org.apache.spark.sql.functions._");
        }
        return String.valueOf(interpreter.eval(Files.readString(file)));
    }
}
