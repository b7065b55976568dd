package dev.hygiene.check.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.tree.Text;
import io.fabric8.kubernetes.client.Config;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Reads the arguments, runs the diagnosis, and prints its report. */
@Command(
    name = "diagnose",
    sortOptions = false,
    usageHelpWidth = 110,
    description =
        "Watches a live cluster, and says who keeps writing and why pods restart. It only reads. The report goes to standard output, and progress to standard error.",
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:no findings",
      "1:findings",
      "2:could not run, or found nothing and lost every watch"
    })
public final class DiagnoseCommand implements Callable<Integer> {
  private static final int COULD_NOT_RUN = 2;
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
  private static final Pattern TIME =
      Pattern.compile("(?=.)(\\d{1,4}h)?(\\d{1,6}m)?(\\d{1,6}(\\.\\d{1,3})?s)?");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "The namespace to watch (default: that of the context).")
  private @Nullable String namespace;

  @Option(
      names = {"-A", "--all-namespaces"},
      description = "Watch every namespace, and the cluster-scoped objects.")
  private boolean allNamespaces;

  @Option(
      names = "--for",
      paramLabel = "TIME",
      description = "How long to watch, as in 90s or 5m; 0s only lists (default: 60s).")
  private String time = "60s";

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      split = ",",
      description =
          "Watch only these kinds, named as for kubectl get (default: all but Events and"
              + " Leases). Include rs and controllerrevisions to learn why each workload last"
              + " rolled.")
  private List<String> kinds = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  private Format format = Format.TEXT;

  @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig's context.")
  private @Nullable String context;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The kubeconfig (default: $KUBECONFIG, or else ~/.kube/config).")
  private @Nullable File kubeconfig;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  @SuppressWarnings("unused")
  private boolean help;

  private final CompletableFuture<?> stop;
  private final CommandLine cli;

  private DiagnoseCommand(CompletableFuture<?> stop) {
    this.stop = stop;
    cli = new CommandLine(this).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    cli.setExecutionExceptionHandler(
        (e, unused, parsed) -> {
          progress("The diagnosis could not run: " + requireNonNullElse(e.getMessage(), e));
          return COULD_NOT_RUN;
        });
  }

  /** Runs the command and exits. Ctrl-C ends the watch, and the report is still printed. */
  public static void main(String[] args) {
    var stop = new CompletableFuture<Boolean>();
    var exitCode = new CompletableFuture<Integer>();
    // After a signal, only halt can replace the JVM's exit code of 130.
    Runnable finish =
        () -> {
          stop.complete(true);
          Runtime.getRuntime().halt(exitCode.join());
        };
    Runtime.getRuntime().addShutdownHook(new Thread(finish));
    try {
      var out = new PrintWriter(System.out, true, UTF_8);
      exitCode.complete(run(out, new PrintWriter(System.err, true, UTF_8), stop, args));
    } finally {
      exitCode.complete(COULD_NOT_RUN);
    }
    System.exit(exitCode.join());
  }

  /** Runs the command, and returns its exit code. Completing {@code stop} ends the watch early. */
  public static int run(
      PrintWriter out, PrintWriter err, CompletableFuture<?> stop, String... args) {
    return new DiagnoseCommand(stop).cli.setOut(out).setErr(err).execute(args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    require(namespace == null || !allNamespaces, "Give either -n or -A, not both.");
    require(
        time.equals("0") || TIME.matcher(time).matches(),
        "--for takes a time such as 90s, 5m or 1h30m, not " + Text.value(time) + ".");
    Duration duration = time.equals("0") ? Duration.ZERO : Duration.parse("PT" + time);
    Config config = Kubeconfig.load(kubeconfig, context);
    String scope = allNamespaces ? null : requireNonNullElse(namespace, config.getNamespace());
    require(
        scope == null || NAMESPACE.matcher(scope).matches(),
        Text.value(scope) + " is not the name of a namespace.");
    var cluster =
        new Report.Cluster(config.getCurrentContext().getName(), config.getMasterUrl(), scope);
    progress("Looking at " + cluster + ".");
    try (var diagnosis = new Diagnosis(new ReadOnlyClient(config), cluster, this::progress, stop)) {
      Report report = diagnosis.run(kinds, duration);
      List<String> lines = format == Format.JSON ? report.json() : report.text();
      lines.forEach(line -> cli.getOut().println(printable(line)));
      if (report.findings().isEmpty() && diagnosis.hasLostEveryWatch()) {
        throw new IllegalStateException("No kind could be watched to the end.");
      }
      return report.findings().isEmpty() ? 0 : 1;
    }
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(cli, printable(message));
    }
  }

  private void progress(String line) {
    cli.getErr().println(printable(line));
  }

  /**
   * Escapes the characters with which a name or value could steer the terminal, start a line or
   * reverse the text. Inside a quoted string of JSON or YAML, the escapes mean the same characters.
   */
  private static String printable(String line) {
    return UNPRINTABLE
        .matcher(line)
        .replaceAll(
            found -> found.group().chars().mapToObj("\\\\u%04x"::formatted).collect(joining()));
  }
}
