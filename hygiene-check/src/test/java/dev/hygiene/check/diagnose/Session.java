package dev.hygiene.check.diagnose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.internal.tree.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One run of the command in this JVM. */
final class Session implements AutoCloseable {
  static final Duration LIMIT = Duration.ofMinutes(3);

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final CompletableFuture<Boolean> stop = new CompletableFuture<>();
  private final CompletableFuture<Integer> code;

  /** The options are split at spaces. */
  Session(Object kubeconfig, String options) {
    String[] args = ("--kubeconfig " + kubeconfig + " " + options).split(" ", -1);
    code =
        CompletableFuture.supplyAsync(
            () -> DiagnoseCommand.run(new PrintWriter(out), new PrintWriter(err), stop, args),
            task -> new Thread(task).start());
  }

  /** Starts a run that lasts until it is stopped, and returns once it has listed everything. */
  static Session watching(Object kubeconfig, String options) {
    Session session = new Session(kubeconfig, "--for 1h " + options);
    session.awaitProgress("Watching");
    return session;
  }

  void awaitProgress(String text) {
    await().atMost(LIMIT).until(() -> code.isDone() || err().contains(text));
    assertThat(err()).contains(text);
  }

  /** Stops it as Ctrl-C does, once it has seen this many changes. Returns the exit code. */
  int stopAfter(int changes) {
    awaitProgress(" " + changes + " changes");
    close();
    return code();
  }

  int code() {
    return code.orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS).join();
  }

  String out() {
    code();
    return out.toString();
  }

  String err() {
    return err.toString();
  }

  Object json() {
    return Json.readObject(out().strip());
  }

  /** The text of the finding with this heading. */
  String finding(String heading) {
    assertThat(out()).contains(heading);
    return out().substring(out().indexOf(heading)).split("\n\n", -1)[0];
  }

  List<String> headings() {
    return out().lines().filter(line -> line.startsWith("[")).toList();
  }

  @Override
  public void close() {
    stop.complete(true);
  }
}
