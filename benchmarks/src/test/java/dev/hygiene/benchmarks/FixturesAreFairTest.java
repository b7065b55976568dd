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
  void everyMatcherFindsNothingToDoWithoutARequestAndNoticesAChange(ObjectType type) {
    try (KubernetesClient client = plane.newClient(log)) {
      StoredObject object = new StoredObject(client, type.desired(plane, type.usualItems));
      List<BiPredicate<HasMetadata, HasMetadata>> matchers =
          List.of(object::josdk, object::withReceipt, object::withoutReceipt);

      log.clear();

      assertThat(object.live.getMetadata().getManagedFields())
          .extracting(ManagedFieldsEntry::getManager)
          .containsExactly(Manifests.MANAGER, "kube-controller-manager");
      assertThat(matchers).allMatch(quiet -> quiet.test(object.desired, object.live));
      assertThat(log.requests()).isEmpty();

      // Two of the matchers write what they find, so each is asked for another change.
      for (var quiet : matchers) {
        HasMetadata changed = type.desired(plane, type.usualItems + 1 + matchers.indexOf(quiet));
        changed.setMetadata(object.desired.getMetadata());
        assertThat(quiet.test(changed, object.live)).isFalse();
      }
    }
  }

  @Test
  void everyTimedOperatorIsQuietAfterAStatusUpdateAndWritesAChangedChild() {
    Route.install(plane);
    try (KubernetesClient client = plane.newClient(log)) {
      for (TimedOperator timed :
          List.of(
              new InformerOperator.JosdkMatcher(plane, client, AppSize.SMALL),
              new InformerOperator.ApplyChildren(plane, client, AppSize.SMALL),
              new InformerOperator.ApplyWithHash(plane, client, AppSize.SMALL),
              DependentsOperator.plain(plane, client, AppSize.SMALL),
              DependentsOperator.hygienic(plane, client, AppSize.SMALL))) {
        try (TimedOperator operator = timed) {
          TimedCall pass = operator.start(TimedOperator.State.STATUS_UPDATE);
          log.clear();
          pass.prepare().run();
          pass.call().run();
          assertThat(log.writes()).as(pass.name()).isEmpty();

          pass.prepare().run();
          HasMetadata secret = operator.desired().get(1);
          secret.getMetadata().getLabels().put("changed", "yes");
          pass.call().run();
          assertThat(log.writes()).as(pass.name()).isNotEmpty();
        }
      }
    }
  }

  @Test
  void bothSidesSendNothingForUnchangedBuiltInObjectsAndRepairEveryKind() {
    try (KubernetesClient client = plane.newClient(log)) {
      for (ObjectReconciler operator :
          List.of(ObjectReconciler.josdk(client), ObjectReconciler.hygienic(client))) {
        MixedObjects objects = new MixedObjects(plane, 20);
        assertThat(FullPass.of(operator, objects, log).changed()).isEqualTo(20);

        FullPass steady = FullPass.of(operator, objects, log);
        assertThat(steady.builtIn().requests()).isZero();
        assertThat(steady.changed()).isZero();

        objects.tamperWith(20);
        assertThat(objects.refresh()).isEqualTo(20);
        FullPass repair = FullPass.of(operator, objects, log);
        assertThat(repair.builtIn().requests()).isEqualTo(19);
        assertThat(repair.changed()).isEqualTo(20);
      }
    }
  }
}
