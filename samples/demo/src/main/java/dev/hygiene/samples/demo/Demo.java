package dev.hygiene.samples.demo;

import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.Scenario;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Plays every act at once on one real control plane, and prints them in order. */
public final class Demo {
  private Demo() {}

  /** Takes the path of the samples' folder, and exits with 1 if a hygienic operator was noisy. */
  public static void main(String[] args) {
    System.exit(run(Path.of(args.length == 0 ? "samples" : args[0]), System.out));
  }

  static int run(Path samples, PrintStream out) {
    out.println("Starting etcd and kube-apiserver on loopback...");
    ControlPlane plane = ControlPlane.shared();
    plane.installCrds(samples.resolve("tunnel-binding/deploy/crds"));
    plane.installCrds(samples.resolve("kafka/deploy/crds"));
    out.println(
        "Playing five acts at once. Writes are all that an operator sent, Events included.");
    return print(
        List.of(
            inBackground(() -> SideBySide.tunnel(plane, samples.resolve("tunnel-binding/deploy"))),
            inBackground(() -> SideBySide.kafka(plane, samples.resolve("kafka/deploy"))),
            inBackground(() -> TwoWriters.play(plane)),
            inBackground(() -> LostWrite.play(plane, samples.resolve("demo/deploy"))),
            inBackground(() -> SwitchOver.play(plane, samples.resolve("kafka/deploy")))),
        out);
  }

  /** Returns the exit code. */
  static int print(List<CompletableFuture<Act>> acts, PrintStream out) {
    List<String> failures = new ArrayList<>();
    for (int i = 0; i < acts.size(); i++) {
      Act act =
          acts.get(i).exceptionally(e -> new Act("Broke off.\n", List.of(e.toString()))).join();
      out.print("\n" + (i + 1) + ". " + act.text());
      failures.addAll(act.failures());
    }
    failures.forEach(failure -> out.println("\nFAILED: " + failure));
    if (failures.isEmpty()) {
      out.println("\nEvery hygienic operator was quiet.");
    }
    return failures.isEmpty() ? 0 : 1;
  }

  /** The common pool may have one thread only, and a scenario spends its time waiting. */
  static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  /** Gives a scenario room for a slow machine that runs all acts at once. */
  static Scenario withRoom(Scenario scenario) {
    return scenario.quietTime(Duration.ofMillis(1500)).timeLimit(Duration.ofMinutes(3));
  }

  /** JOSDK registers controllers in static maps that are not safe across threads. */
  static Scenario.Operator oneAtATime(Scenario.Operator operator) {
    return (client, namespace) -> {
      synchronized (Demo.class) {
        return operator.start(client, namespace);
      }
    };
  }
}
