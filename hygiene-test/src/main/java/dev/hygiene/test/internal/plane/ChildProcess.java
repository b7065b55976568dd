package dev.hygiene.test.internal.plane;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A child process that logs to a file and does not outlive the JVM. */
final class ChildProcess {
  private static final int TAIL_LINES = 20;

  // Shutdown hooks do not run when the JVM is killed, but the child's standard input is closed. So
  // the shell starts a subshell that waits for that and then kills the program, and replaces itself
  // with the program through exec.
  private static final String KILL_WITH_JVM_SCRIPT =
      "exec 3<&0; (read -r line <&3; kill -9 $$) >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";

  private final String name;
  private final Path log;
  private final Process process;

  private ChildProcess(String name, Path log, Process process) {
    this.name = name;
    this.log = log;
    this.process = process;
  }

  /** Starts the program in the folder with just this environment, logging to NAME.log there. */
  static ChildProcess start(
      Path executable, List<String> arguments, Map<String, String> environment, Path folder) {
    String name = executable.getFileName().toString();
    Path log = folder.resolve(name + ".log");
    List<String> command =
        new ArrayList<>(
            List.of("/bin/sh", "-c", KILL_WITH_JVM_SCRIPT, name, executable.toString()));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    try {
      return new ChildProcess(name, log, builder.start());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start " + executable, e);
    }
  }

  boolean hasEnded() {
    return !process.isAlive();
  }

  boolean succeeded() {
    return hasEnded() && process.exitValue() == 0;
  }

  void requireRunning() {
    if (hasEnded()) {
      throw failure();
    }
  }

  /**
   * An exception that says that the program has exited, or else was not ready in time, with the end
   * of its log.
   */
  IllegalStateException failure() {
    String what = hasEnded() ? "exited with code " + process.exitValue() : "was not ready in time";
    return new IllegalStateException(name + " " + what + ". The end of its log:\n" + tail());
  }

  // Uses SIGKILL: no data needs saving, and kube-apiserver's graceful shutdown waits for open
  // watches.
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  private String tail() {
    try {
      List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
      return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    } catch (IOException e) {
      return "(unreadable: " + e + ")";
    }
  }
}
