package dev.hygiene.test;

import dev.hygiene.test.internal.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** An operator as a process. It and all that it starts end with this JVM, however that ends. */
final class OperatorProcess implements Instance {
  // The command gets a process group of its own, which is killed once our end of the standard input
  // closes.
  private static final String TETHER =
      "set -m; exec 3<&0; \"$@\" </dev/null 3<&- & job=$!; (read -r _ <&3; kill -9 -$job) >/dev/null 2>&1 & set +m; wait $job 2>/dev/null";
  private static final Duration GRACE = Duration.ofSeconds(3);
  private static final Duration BETWEEN_SAMPLES = Duration.ofMillis(100);

  private final Process shell;
  private Duration cpuTime = Duration.ZERO;
  private long sampled = System.nanoTime();

  /**
   * Starts the command with this kubeconfig, and without any variable that leads to another
   * cluster.
   */
  OperatorProcess(List<String> command, Path kubeconfig, Path log) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(Stream.of("bash", "-c", TETHER, "operator"), command.stream())
                    .toList())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("KUBERNETES_"));
    builder.environment().put("KUBECONFIG", kubeconfig.toString());
    shell = builder.start();
  }

  OptionalInt exitCode() {
    return shell.isAlive() ? OptionalInt.empty() : OptionalInt.of(shell.exitValue());
  }

  @Override
  public Duration cpuTime() {
    if (System.nanoTime() - sampled > BETWEEN_SAMPLES.toNanos()) {
      cpuTime =
          shell
              .descendants()
              .flatMap(process -> process.info().totalCpuDuration().stream())
              .reduce(Duration.ZERO, Duration::plus);
      sampled = System.nanoTime();
    }
    return cpuTime;
  }

  @Override
  public Duration cpuNoise() {
    return Duration.ofMillis(20);
  }

  /** Ends it as a kubelet would: by a signal, and by force if that does not help. */
  @Override
  public void stop() {
    List<ProcessHandle> all = shell.descendants().toList();
    all.forEach(ProcessHandle::destroy);
    Wait.until(GRACE, () -> !shell.isAlive());
    all.forEach(ProcessHandle::destroyForcibly);
    kill();
  }

  void kill() {
    shell.descendants().forEach(ProcessHandle::destroyForcibly);
    shell.destroyForcibly().onExit().join();
  }
}
