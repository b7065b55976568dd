package dev.hygiene.test;

import dev.hygiene.test.internal.Wait;
import dev.hygiene.test.internal.plane.Proxies;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * An operator that runs as a process. It and all its child processes end with this JVM, even if the
 * JVM is killed.
 */
final class OperatorProcess implements OperatorInstance {
  // Runs the command in a process group of its own. A subshell kills that group when its standard
  // input closes, which happens whenever this JVM ends.
  private static final String KILL_WITH_JVM_SCRIPT =
      "set -m; exec 3<&0; \"$@\" </dev/null 3<&- & job=$!; (read -r _ <&3; kill -9 -$job) >/dev/null 2>&1 & set +m; wait $job 2>/dev/null";
  private static final Duration GRACE_PERIOD = Duration.ofSeconds(3);
  private static final Duration CPU_SAMPLE_INTERVAL = Duration.ofMillis(100);

  private final Process shell;
  private Duration cpuTime = Duration.ZERO;
  private long sampledAt = System.nanoTime();

  /**
   * Starts the command with this kubeconfig. The {@code KUBERNETES_*} environment variables are
   * removed, because they could point the operator at another cluster.
   */
  OperatorProcess(List<String> command, Path kubeconfig, Path log) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of("bash", "-c", KILL_WITH_JVM_SCRIPT, "operator"), command.stream())
                    .toList())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("KUBERNETES_"));
    builder.environment().put("KUBECONFIG", kubeconfig.toString());
    Proxies.bypassLoopback(builder.environment());
    shell = builder.start();
  }

  OptionalInt exitCode() {
    return shell.isAlive() ? OptionalInt.empty() : OptionalInt.of(shell.exitValue());
  }

  @Override
  public Duration cpuTime() {
    if (System.nanoTime() - sampledAt > CPU_SAMPLE_INTERVAL.toNanos()) {
      cpuTime =
          shell
              .descendants()
              .flatMap(process -> process.info().totalCpuDuration().stream())
              .reduce(Duration.ZERO, Duration::plus);
      sampledAt = System.nanoTime();
    }
    return cpuTime;
  }

  @Override
  public Duration cpuNoise() {
    return Duration.ofMillis(20);
  }

  /** Stops it as a kubelet would: with SIGTERM, and with SIGKILL after a grace period. */
  @Override
  public void stop() {
    List<ProcessHandle> all = shell.descendants().toList();
    all.forEach(ProcessHandle::destroy);
    Wait.until(GRACE_PERIOD, () -> !shell.isAlive());
    all.forEach(ProcessHandle::destroyForcibly);
    kill();
  }

  void kill() {
    shell.descendants().forEach(ProcessHandle::destroyForcibly);
    shell.destroyForcibly().onExit().join();
  }
}
