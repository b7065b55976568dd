package dev.hygiene.test;

import static dev.hygiene.test.Specimens.CLAIM;
import static dev.hygiene.test.Specimens.apply;
import static dev.hygiene.test.Specimens.configMap;
import static dev.hygiene.test.Specimens.delete;
import static dev.hygiene.test.Specimens.job;
import static dev.hygiene.test.Specimens.once;
import static dev.hygiene.test.Specimens.workload;
import static dev.hygiene.test.WidgetOperator.FOLDER;
import static dev.hygiene.test.WidgetOperator.WIDGETS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.test.internal.ObjectNames;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ScenarioExtension.class)
class OutagesTest {
  private static final String DB = workload("StatefulSet", "db", "v1");

  private Scenario scenario;

  @BeforeEach
  void applyTheWidget(Scenario scenario) {
    this.scenario =
        scenario.installCrds(FOLDER.resolve("crd.yaml")).quietTime(Duration.ofMillis(50));
    scenario.apply(FOLDER.resolve("widget.yaml"));
  }

  @Test
  void aDeletedWorkloadOrClaimIsAnOutageAndNoRollout() {
    act(client -> apply(client, DB, CLAIM, job("migrate"), configMap("v1"), configMap("unused")));

    Activity recreated = act(client -> delete(client, DB, job("migrate"), configMap("unused")), DB);

    assertThatThrownBy(() -> recreated.assertRollouts("StatefulSet/db"))
        .hasMessageContaining("StatefulSet/db was deleted and created again");
    assertThatThrownBy(recreated::assertRollouts).hasMessageContaining("Expected the outages []");
    recreated.assertOutages("StatefulSet/db").assertRollouts();

    // The ConfigMap goes first, but only together with the pods that need it.
    assertThat(act(client -> delete(client, configMap("v1"), DB, CLAIM)).outages())
        .map(Object::toString)
        .containsExactly(
            "StatefulSet/db was deleted", "PersistentVolumeClaim/data was deleted, with its data");
    act(client -> apply(client, DB, job("migrate"))).assertRollouts();
  }

  @Test
  void deletingTheClaimsOfAStatefulSetsPodsIsAnOutage() {
    scenario.readyWorkloads();
    String withClaims =
        DB + "  volumeClaimTemplates: [%s]".formatted(CLAIM.replaceFirst("--- ", ""));
    act(client -> apply(client, withClaims));

    act(client -> client.persistentVolumeClaims().withLabel("app", "a").delete())
        .assertOutages("PersistentVolumeClaim/data-db-0", "PersistentVolumeClaim/data-db-1");
  }

  @Test
  void aWorkloadThatTakesOverOrphanedPodsIsNoOutageAndRollsOnlyForAnotherTemplate() {
    scenario.readyWorkloads();
    act(client -> apply(client, DB));

    replaceOrphaning(DB).assertRollouts();
    replaceOrphaning(workload("StatefulSet", "db", "v2")).assertRollouts("StatefulSet/db");
    replaceOrphaning().assertOutages("StatefulSet/db");
  }

  private Activity replaceOrphaning(String... successors) {
    return act(
        client -> {
          client.resource(DB).withPropagationPolicy(DeletionPropagation.ORPHAN).delete();
          // No garbage collector runs while an operator starts.
          client
              .resource(DB)
              .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"metadata\":{\"finalizers\":null}}");
        },
        successors);
  }

  @Test
  void theUsersOwnClaimIsNoPartOfTheCleanup() {
    scenario.applyYaml(CLAIM);
    act(client -> WidgetOperator.patch(client, "", "{\"metadata\":{\"finalizers\":[\"a.b/c\"]}}"));
    scenario.delete("Widget/web");

    act(client -> delete(client, CLAIM)).assertOutages("PersistentVolumeClaim/data");
  }

  @Test
  void whatOldPodsNeedMayBeDeletedOnlyOnceTheirRollHasFinished() {
    scenario.readyWorkloads();
    act(client -> apply(client, DB, configMap("v1"), configMap("v2"), configMap("v3")));
    act(client -> apply(client, workload("StatefulSet", "db", "v2")))
        .assertRollouts("StatefulSet/db");

    act(client -> delete(client, configMap("v1"))).assertOutages();

    Activity early =
        act(
            client -> {
              apply(client, workload("StatefulSet", "db", "v3"));
              delete(client, configMap("v2"));
            });
    assertThat(early.outages())
        .map(Object::toString)
        .containsExactly("ConfigMap/v2 was deleted while the pods of StatefulSet/db needed it");
    act(client -> delete(client, configMap("v3"))).assertOutages("ConfigMap/v3");
  }

  @Test
  void aDeletionThatIsAnnouncedOrIsNotTheOperatorsIsNoOutage() {
    String announced =
        workload("Deployment", "ui", "v1")
            .replace(
                "{name: ui}", "{name: ui, annotations: {hygiene.dev/expect-deletion: 'true'}}");
    act(client -> apply(client, DB, announced));

    act(client -> delete(client, announced), announced).assertRollouts("Deployment/ui");

    scenario.client().resource(DB).inNamespace(scenario.namespace()).delete();
    scenario.settle().assertQuiet();
  }

  @Test
  void deletingAManifestCollectsItsChildrenAndLetsTheOperatorCleanUp() {
    act(
        client -> {
          HasMetadata claim = client.resource(CLAIM).item();
          claim.addOwnerReference(client.genericKubernetesResources(WIDGETS).withName("web").get());
          client.resource(claim).create();
          apply(client, DB, job("migrate"));
          WidgetOperator.patch(client, "", "{\"metadata\":{\"finalizers\":[\"a.b/c\"]}}");
        });
    scenario.delete("Widget/web");

    act(client -> {
          delete(client, DB, job("migrate"));
          WidgetOperator.patch(client, "", "{\"metadata\":{\"finalizers\":null}}");
        })
        .assertRollouts()
        .assertDocumentsUnchanged();

    scenario.sync(1, GitOpsTool.FLUX_2);
    assertThat(scenario.objects()).map(ObjectNames::of).containsExactly("ConfigMap/settings");
    assertThatThrownBy(() -> scenario.delete("Widget/web"))
        .hasMessage("There is no manifest of Widget/web. There are [ConfigMap/settings].");
  }

  /** Runs an operator that does this, and then applies the manifests. */
  private Activity act(Consumer<KubernetesClient> action, String... manifests) {
    return scenario.startOperator(once(action.andThen(client -> apply(client, manifests))));
  }
}
