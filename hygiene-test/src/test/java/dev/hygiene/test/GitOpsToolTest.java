package dev.hygiene.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(ScenarioExtension.class)
class GitOpsToolTest {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  private static final String SETTINGS =
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {%s}}";

  @ParameterizedTest
  @CsvSource({
    "FLUX_1, kubectl-client-side-apply, Update, fluxcd.io/sync-gc-mark, fluxcd.io/sync-checksum "
        + LAST_APPLIED,
    "FLUX_2, kustomize-controller, Apply, kustomize.toolkit.fluxcd.io/name kustomize.toolkit.fluxcd.io/namespace, ''",
    "FLUX_2_EARLY, kustomize-controller, Update, kustomize.toolkit.fluxcd.io/name kustomize.toolkit.fluxcd.io/namespace kustomize.toolkit.fluxcd.io/checksum, "
        + LAST_APPLIED,
    "ARGO_CD, argocd-controller, Update, '', argocd.argoproj.io/tracking-id " + LAST_APPLIED,
    "HELM, helm, Update, app.kubernetes.io/managed-by helm.sh/chart, meta.helm.sh/release-name meta.helm.sh/release-namespace",
    "HELM_4, helm, Apply, app.kubernetes.io/managed-by helm.sh/chart, meta.helm.sh/release-name meta.helm.sh/release-namespace",
    "KUBECTL, kubectl-client-side-apply, Update, '', " + LAST_APPLIED
  })
  void eachToolUsesTheFieldManagerLabelsAndAnnotationsOfTheRealOne(
      GitOpsTool tool,
      String manager,
      String operation,
      String labels,
      String annotations,
      Scenario scenario) {
    scenario.applyWith(tool).applyYaml(SETTINGS.formatted("a: b"));

    ObjectMeta metadata = settings(scenario).getMetadata();
    assertThat(metadata.getManagedFields())
        .extracting(ManagedFieldsEntry::getManager, ManagedFieldsEntry::getOperation)
        .containsExactly(tuple(manager, operation));
    assertThat(metadata.getLabels().keySet()).isEqualTo(words(labels));
    assertThat(metadata.getAnnotations().keySet()).isEqualTo(words(annotations));
  }

  @ParameterizedTest
  @EnumSource
  void anEditRemovesDroppedFieldsAndKeepsThoseOfOtherWriters(GitOpsTool tool, Scenario scenario) {
    scenario.applyWith(tool).applyYaml(SETTINGS.formatted("kept: a, dropped: b"));
    scenario
        .client()
        .resource(settings(scenario))
        .edit(map -> new ConfigMapBuilder(map).addToData("others", "c").build());

    scenario.applyYaml(SETTINGS.formatted("kept: z"));

    assertThat(settings(scenario).getData()).isEqualTo(Map.of("kept", "z", "others", "c"));
  }

  @ParameterizedTest
  @CsvSource({"HELM, drifted", "HELM_4, web:1"})
  void onlyHelm4UndoesDriftInACustomResource(GitOpsTool tool, String image, Scenario scenario) {
    String widget =
        "{apiVersion: kit.hygiene.dev/v1, kind: Widget, metadata: {name: web}, spec: {image: 'web:1'}}";
    scenario
        .installCrds(WidgetOperator.FOLDER.resolve("crd.yaml"))
        .applyWith(tool)
        .applyYaml(widget);
    var stored =
        scenario
            .client()
            .genericKubernetesResources(WidgetOperator.WIDGETS)
            .inNamespace(scenario.namespace())
            .withName("web");
    stored.patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\":{\"image\":\"drifted\"}}");

    scenario.applyYaml(widget);

    assertThat(stored.get().<String>get("spec", "image")).isEqualTo(image);
  }

  /** Argo CD 3.4.3 does the same. */
  @Test
  void argoCdLeavesAddedFieldsUntilSomethingElseIsOutOfSync(Scenario scenario) {
    Path widget = WidgetOperator.FOLDER.resolve("widget.yaml");
    scenario.installCrds(WidgetOperator.FOLDER.resolve("crd.yaml")).applyWith(GitOpsTool.ARGO_CD);
    scenario.apply(widget);
    var stored =
        scenario
            .client()
            .genericKubernetesResources(WidgetOperator.WIDGETS)
            .inNamespace(scenario.namespace())
            .withName("web");
    PatchContext merge = PatchContext.of(PatchType.JSON_MERGE);
    stored.patch(merge, "{\"spec\":{\"ports\":[{\"number\":80,\"secure\":false}]}}");

    scenario.apply(widget);
    assertThat(stored.get().<Object>get("spec", "ports", 0, "secure")).isEqualTo(false);

    scenario.applyYaml(SETTINGS.formatted("a: b"));
    assertThat(stored.get().<Object>get("spec", "ports", 0, "secure")).isNull();

    stored.patch(merge, "{\"spec\":{\"ports\":[{\"number\":80},{\"number\":81}]}}");
    scenario.applyYaml(SETTINGS.formatted("a: b"));
    assertThat(stored.get().<List<?>>get("spec", "ports")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"FLUX_1", "FLUX_2_EARLY"})
  void fluxTakesOverFromClientSideApply(GitOpsTool earlier, Scenario scenario) {
    scenario.applyWith(earlier).applyYaml(SETTINGS.formatted("a: b"));

    scenario.applyWith(GitOpsTool.FLUX_2).applyYaml(SETTINGS.formatted("a: b"));

    ObjectMeta metadata = settings(scenario).getMetadata();
    assertThat(metadata.getAnnotations()).isEmpty();
    assertThat(metadata.getLabels()).hasSize(2);
    assertThat(metadata.getManagedFields())
        .extracting(ManagedFieldsEntry::getManager)
        .containsExactly("kustomize-controller");
  }

  @Test
  void manifestsThatCannotBeSyncedAreRefusedWithTheCause(Scenario scenario) {
    String map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: %s}}\n---\n";

    assertThatThrownBy(() -> scenario.applyYaml("# nothing"))
        .hasMessageContaining("holds no object");
    assertThatThrownBy(() -> scenario.applyYaml(map.formatted("x") + map.formatted("z")))
        .hasMessageContaining("[x, z]");
    assertThatThrownBy(() -> scenario.applyYaml(map.formatted("x").repeat(2)))
        .hasMessageContaining("ConfigMap/a is in the manifests twice");
    assertThatThrownBy(
            () -> scenario.applyYaml("{apiVersion: a.b/v1, kind: Gone, metadata: {name: a}}"))
        .hasMessageContaining("Gone/a")
        .hasMessageContaining("install its CRD");
    assertThatThrownBy(
            () ->
                scenario.applyYaml(
                    "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {pin: 73519}}"))
        .hasMessageContaining("(Secret/a): .stringData.pin must be text")
        .hasMessageNotContaining("73519");
  }

  private static Set<String> words(String text) {
    return text.isEmpty() ? Set.of() : Set.of(text.split(" "));
  }

  private static ConfigMap settings(Scenario scenario) {
    return scenario
        .client()
        .configMaps()
        .inNamespace(scenario.namespace())
        .withName("settings")
        .get();
  }
}
