package dev.hygiene.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.check.SiteOperator.Fault;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One run of the command, and what it printed. */
record Run(int code, String out, String err) {
  static final String SITE = "src/test/resources/site/";

  static Run of(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        CheckCommand.commandLine()
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(args);
    return new Run(code, out.toString(), err.toString());
  }

  /** Runs the check on {@link SiteOperator} with these faults. The options are split at spaces. */
  static Run check(String options, Fault... faults) {
    return check(List.of(options.split(" ", -1)), faults);
  }

  static Run check(List<String> options, Fault... faults) {
    return of(
        Stream.of(
                List.of(
                    "--crds",
                    SITE + "crd.yaml",
                    "--apply",
                    SITE + "site.yaml",
                    "--quiet-time",
                    "0.3"),
                options,
                List.of("--"),
                operator(faults))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  static List<String> operator(Fault... faults) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                SiteOperator.class.getName()),
            Stream.of(faults).map(Fault::name))
        .toList();
  }

  /** The text of the findings of one step. */
  String findings(String step) {
    assertThat(code).as(toString()).isEqualTo(1);
    return Stream.of(out.split("\n\n", -1))
        .filter(text -> text.startsWith("[" + step + "]"))
        .collect(Collectors.joining("\n"));
  }
}
