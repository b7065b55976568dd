package dev.hygiene.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A benchmark means something only if both sides give the right answers on its objects. */
class FixturesAreFairTest {
  private final ControlPlane plane = ControlPlane.shared();
  private final RequestLog log = new RequestLog();

  @ParameterizedTest
  @EnumSource
  void everyMatcherFindsNothingToDoWithoutARequestAndNoticesAChange(Subject subject) {
    try (KubernetesClient client = plane.newClient(log)) {
      Fixture fixture = new Fixture(client, subject, subject.desired(plane, subject.usualItems));
      List<BiPredicate<HasMetadata, HasMetadata>> matchers =
          List.of(
              fixture::josdk,
              fixture::afterStatusUpdate,
              fixture::withReceipt,
              fixture::withoutReceipt);
      log.clear();

      assertThat(fixture.live.getMetadata().getManagedFields())
          .extracting(ManagedFieldsEntry::getManager)
          .containsExactly(Manifests.MANAGER, "kube-controller-manager");
      assertThat(matchers).allMatch(quiet -> quiet.test(fixture.desired, fixture.live));
      assertThat(log.requests()).isEmpty();

      // Two of the matchers write what they find, so each is asked for another change.
      for (var quiet : matchers) {
        HasMetadata changed =
            subject.desired(plane, subject.usualItems + 1 + matchers.indexOf(quiet));
        changed.setMetadata(fixture.desired.getMetadata());
        assertThat(quiet.test(changed, fixture.live)).isFalse();
      }
    }
  }

  @Test
  void bothOperatorsAreQuietOnBuiltInObjectsAndRepairEveryKind() {
    try (KubernetesClient client = plane.newClient(log)) {
      for (ObjectReconciler operator :
          List.of(ObjectReconciler.josdk(client), ObjectReconciler.hygienic(client))) {
        Population population = new Population(plane, 20);
        assertThat(Resync.of(operator, population, log).changed()).isEqualTo(20);

        Resync steady = Resync.of(operator, population, log);
        assertThat(steady.builtIn().requests()).isZero();
        assertThat(steady.changed()).isZero();

        population.tamperWith(20);
        assertThat(population.refresh()).isEqualTo(20);
        Resync repair = Resync.of(operator, population, log);
        assertThat(repair.builtIn().requests()).isEqualTo(19);
        assertThat(repair.changed()).isEqualTo(20);
      }
    }
  }
}
