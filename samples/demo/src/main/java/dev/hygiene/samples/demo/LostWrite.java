package dev.hygiene.samples.demo;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.fabric8.watch.UpdateFilter;
import dev.hygiene.samples.demo.naive.Application;
import dev.hygiene.samples.demo.naive.NaiveSyncOperator;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.Scenario;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An operator writes a status field that the installed CRD lacks. */
final class LostWrite {
  /** The write that is refused, and the one that stores the rest. */
  private static final int NEEDED_WRITES = 2;

  /** A watch of a CRD that was just installed can be silent for seconds, which pauses any loop. */
  private static final Duration QUIET_TIME = Duration.ofSeconds(6);

  private record Result(int writes, boolean settled, boolean restStored) {
    @Override
    public String toString() {
      return writes
          + (settled ? " writes, then silence" : " writes and no end, until the demo stopped it");
    }
  }

  private LostWrite() {}

  static Act play(ControlPlane plane, Path deploy) {
    List<String> said = new CopyOnWriteArrayList<>();
    HygieneListener listener =
        new HygieneListener() {
          @Override
          public void undeclared(HasMetadata object, UndeclaredFieldException problem) {
            said.add(String.valueOf(problem.getMessage()));
          }
        };
    Result naive = run(plane, deploy, (client, namespace) -> NaiveSyncOperator.start(client));
    Result hygienic = run(plane, deploy, (client, namespace) -> hygienic(client, listener));
    boolean cured = hygienic.equals(new Result(NEEDED_WRITES, true, true)) && said.size() == 1;
    return new Act(
        """
        A status field that the installed CRD lacks

           naive      %s
           hygienic   %s

           The library stores the rest of the status, and says:
           - %s
        """
            .formatted(naive, hygienic, String.join("\n   - ", said)),
        cured
            ? List.of()
            : List.of(
                "The hygienic operator should report the field once, store the rest, and stop."));
  }

  /** The same logic, with the library's filter and its way of writing a status. */
  private static AutoCloseable hygienic(KubernetesClient client, HygieneListener listener) {
    Hygiene hygiene = Hygiene.builder(client, "sync-operator").listener(listener).build();
    return client
        .resources(Application.class)
        .inform(UpdateFilter.create().wrap(NaiveSyncOperator.syncing(hygiene::applyStatus)));
  }

  private static Result run(ControlPlane plane, Path deploy, Scenario.Operator operator) {
    try (Scenario scenario = Demo.withRoom(Scenario.on(plane))) {
      scenario.apply(deploy);
      int writes = scenario.quietTime(QUIET_TIME).startOperator(operator).writes().size();
      var applications =
          scenario.client().resources(Application.class).inNamespace(scenario.namespace());
      return new Result(
          writes, true, applications.withName("guestbook").require().getStatus() != null);
    } catch (Scenario.NotSettledError e) {
      return new Result(e.activity().writes().size(), false, false);
    }
  }
}
