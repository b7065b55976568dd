package dev.hygiene.check;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.hygiene.test.check.Finding;
import dev.hygiene.test.check.OperatorCheck;
import dev.hygiene.test.check.Report;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads the arguments, runs the check, and prints its report. */
@Command(
    name = "check",
    sortOptions = false,
    versionProvider = CheckCommand.Version.class,
    usageHelpWidth = 110,
    showEndOfOptionsDelimiterInUsageHelp = true,
    description =
        "Runs an operator on a control plane of its own, and judges it by its writes. A"
            + " PATH is a file or folder of YAML or JSON. Repeat an option to give it several"
            + " values.",
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:passed", "1:findings", "2:could not run"})
public final class CheckCommand implements Callable<Integer> {
  private static final int COULD_NOT_RUN = 2;
  private static final String EVERYTHING = "*";

  /** Reads the version that Maven has noted in the jar. */
  static final class Version implements CommandLine.IVersionProvider {
    private static final String FILE = "/META-INF/maven/dev.hygiene/hygiene-check/pom.properties";

    @Override
    public String[] getVersion() throws IOException {
      Properties build = new Properties();
      try (InputStream file = CheckCommand.class.getResourceAsStream(FILE)) {
        build.load(requireNonNullElse(file, InputStream.nullInputStream()));
      }
      return new String[] {"Operator Hygiene " + build.getProperty("version", "(not packaged)")};
    }
  }

  @Option(names = "--crds", paramLabel = "PATH", description = "The CRDs to install.")
  private List<Path> crds = new ArrayList<>();

  @Option(
      names = "--apply",
      paramLabel = "PATH",
      required = true,
      description =
          "The user's manifests, with any Secrets or other objects that the operator needs.")
  private List<Path> manifests = new ArrayList<>();

  @Option(
      names = "--edit",
      paramLabel = "PATH",
      description = "Some of those manifests after a real edit.")
  private List<Path> edit = new ArrayList<>();

  @Option(
      names = "--role",
      paramLabel = "PATH",
      description =
          "Give the operator only the roles in these manifests, and report each forbidden"
              + " request. It runs as the service account that they bind; if they bind several, as"
              + " the one that its Deployment uses; if none, as a new account with all the roles."
              + " Aggregated ClusterRoles, such as edit, grant nothing here.")
  private List<Path> roles = new ArrayList<>();

  @Option(
      names = "--explore",
      paramLabel = "SCOPE",
      arity = "0..1",
      fallbackValue = EVERYTHING,
      description =
          "Change each field of the largest resource of each kind in turn, up to 150"
              + " fields, and print what each one writes and rolls. A SCOPE narrows it to a kind,"
              + " a path or both: Kafka, .spec.storage or Kafka.spec.storage.")
  private List<String> explored = new ArrayList<>();

  @Option(
      names = "--crash",
      description =
          "Kill the operator at each of its writes during the creation and the edit. After"
              + " a restart, the objects must end up as in a run without a crash.")
  private boolean crash;

  @Option(
      names = "--upgrade-from",
      paramLabel = "LINE",
      description =
          "A shell line that starts an older version. Taking over its children must roll"
              + " nothing, and a change that rolled pods under the older version must still do so.")
  private @Nullable String oldCommand;

  @Option(
      names = "--only",
      paramLabel = "STEP",
      description =
          "Run just this step or group of steps, after those that lead up to it. For"
              + " example: restarts, explore, crash, or crash:edit:2 for the crash at the second"
              + " write of the edit.")
  private String only = "";

  @Option(
      names = "--reloads",
      paramLabel = "NAME[/KEY]",
      description =
          "A ConfigMap or Secret that running pods reload, so that a change to it needs no"
              + " roll. The operator can instead list the keys, separated by commas, in that"
              + " object's annotation hygiene.dev/reloaded-keys.")
  private List<String> reloaded = new ArrayList<>();

  @Option(
      names = "--expect-deletion",
      paramLabel = "KIND/NAME",
      description =
          "An object that the operator deletes or replaces on purpose, so that it is no"
              + " outage; * is any text.%nThe operator can instead annotate it with"
              + " hygiene.dev/expect-deletion=true.")
  private List<String> expectedDeletions = new ArrayList<>();

  @Option(
      names = "--retains",
      paramLabel = "KIND/NAME",
      description =
          "A child that stays on purpose after its resource is deleted; * is any text. The"
              + " operator can instead label or annotate it with hygiene.dev/retained=true or"
              + " helm.sh/resource-policy=keep. Volume claims, volumes, namespaces and CRDs may"
              + " always stay.")
  private List<String> retained = new ArrayList<>();

  @Option(
      names = "--ignore-errors",
      paramLabel = "REGEX",
      description =
          "Lines of the operator's output that do not count as errors. Otherwise it is a"
              + " finding if it prints an error after every restart.")
  private List<Pattern> ignoredErrors = new ArrayList<>();

  @Option(
      names = "--no-children",
      description = "The operator's work lies outside the cluster, so it need only write a status.")
  private boolean noChildren;

  @Option(
      names = "--quiet-time",
      paramLabel = "SECONDS",
      description =
          "How long the operator must go without a write to count as idle. Make it longer"
              + " than any debounce or timer in the operator (default: ${DEFAULT-VALUE}).")
  private double quietTime = 1;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description =
          "How long the operator may take to become idle. It has twice as long to start,"
              + " and a third as long to remove a finalizer (default: ${DEFAULT-VALUE}).")
  private int timeout = 30;

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the report as JUnit XML, with a test case for each step.")
  private @Nullable Path junit;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  @SuppressWarnings("unused")
  private boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  @SuppressWarnings("unused")
  private boolean version;

  @Parameters(
      paramLabel = "COMMAND",
      arity = "1..*",
      description =
          "Starts the operator, which must find its cluster through KUBECONFIG. It has an"
              + " administrator's rights there, unless --role is given.")
  private List<String> command = new ArrayList<>();

  private final CommandLine cli;

  private CheckCommand() {
    cli = new CommandLine(this).setExpandAtFiles(false).setStopAtPositional(true);
    cli.setExecutionExceptionHandler(
        (e, unused, parsed) -> {
          cli.getErr().println("The check could not run: " + requireNonNullElse(e.getMessage(), e));
          return COULD_NOT_RUN;
        });
  }

  /**
   * Exits with 0 if the operator passed, 1 if there are findings, and 2 if the check could not run.
   */
  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CheckCommand().cli;
  }

  @Override
  public Integer call() throws IOException {
    refuseWrongOptions();
    long start = System.nanoTime();
    Report report =
        check()
            .progress(
                step ->
                    cli.getErr()
                        .printf(
                            "%4d s  %s%n",
                            Duration.ofNanos(System.nanoTime() - start).toSeconds(), step))
            .run();
    print(report);
    if (junit != null) {
      JunitXml.write(report, this::describe, junit);
    }
    return report.findings().isEmpty() ? 0 : 1;
  }

  private void refuseWrongOptions() {
    List<String> arguments = cli.getParseResult().originalArgs();
    if (!arguments.subList(arguments.indexOf("--") + 1, arguments.size()).equals(command)) {
      throw new IllegalArgumentException(
          "%s belongs to no option. Repeat an option for each of its values, and put -- before the operator's command."
              .formatted(command.get(0)));
    }
    if (!(quietTime >= 0.001) || Double.isInfinite(quietTime) || timeout < 1) {
      throw new IllegalArgumentException("--quiet-time and --timeout must be positive.");
    }
    if (oldCommand != null && oldCommand.isBlank()) {
      throw new IllegalArgumentException(
          "--upgrade-from is empty. Give the old version's command.");
    }
    if (junit != null) {
      JunitXml.requireWritable(junit);
    }
  }

  private OperatorCheck check() {
    OperatorCheck check =
        OperatorCheck.of(command)
            .only(only)
            .quietTime(Duration.ofMillis((long) (quietTime * 1000)))
            .timeLimit(Duration.ofSeconds(timeout));
    crds.forEach(check::crds);
    manifests.forEach(check::apply);
    edit.forEach(check::edit);
    reloaded.forEach(check::reloads);
    ignoredErrors.forEach(check::ignoreErrors);
    roles.forEach(check::role);
    expectedDeletions.forEach(check::expectDeletion);
    retained.forEach(check::retains);
    explored.forEach(scope -> check.explore(scope.equals(EVERYTHING) ? "" : scope));
    if (crash) {
      check.crash();
    }
    if (noChildren) {
      check.expectNoChildren();
    }
    return oldCommand == null ? check : check.upgradeFrom(List.of("bash", "-c", oldCommand));
  }

  private void print(Report report) {
    PrintWriter out = cli.getOut();
    if (!report.restartMap().isEmpty()) {
      out.println("Restart map:\n" + String.join("\n", report.restartMap()).indent(2));
    }
    report.findings().forEach(finding -> out.println(describe(finding) + "\n"));
    out.printf(
        "%s. Steps: %d. Findings: %d.%n",
        report.findings().isEmpty() ? "Passed" : "Failed",
        report.steps().size(),
        report.findings().size());
  }

  private String describe(Finding finding) {
    Stream<String> options =
        cli.getParseResult().matchedOptionsSet().stream()
            .filter(option -> !Set.of("--only", "--junit").contains(option.longestName()))
            .flatMap(CheckCommand::originalArguments);
    // The wrapper script sets this property to its own name, so that the printed command uses it.
    String program = System.getProperty("check.program", "");
    return finding
        + "\n  Repeat with: "
        + Stream.of(
                program.isEmpty()
                    ? Stream.of("java", "-jar", System.getProperty("java.class.path"))
                    : Stream.of(program),
                options,
                Stream.of("--only", finding.step(), "--"),
                command.stream())
            .flatMap(words -> words)
            .map(
                word ->
                    word.matches("[\\w./:=,@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
            .collect(joining(" "));
  }

  private static Stream<String> originalArguments(OptionSpec option) {
    return option.typeInfo().isBoolean()
        ? Stream.of(option.longestName())
        : option.originalStringValues().stream()
            .flatMap(
                value ->
                    value.equals(option.fallbackValue()) && option.arity().min() == 0
                        ? Stream.of(option.longestName())
                        : Stream.of(option.longestName(), value));
  }
}
