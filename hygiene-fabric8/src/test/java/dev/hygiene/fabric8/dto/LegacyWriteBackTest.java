package dev.hygiene.fabric8.dto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.dto.Models.Legacy;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A GitOps tool applies a manifest again and again, and after each sync an operator adds a label
 * and writes the whole object back. Each needless change to the spec raises the generation.
 */
class LegacyWriteBackTest {
  private static final String CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: bindings.writeback.test}
      spec:
        group: writeback.test
        scope: Namespaced
        names: {kind: Binding, plural: bindings}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  subjects:
                    type: array
                    items: {type: object, x-kubernetes-preserve-unknown-fields: true}
      """;
  private static final String WITHOUT_DEFAULTS = "[{name: a, newer: 1}]";
  private static final String SPELLED_OUT =
      "[{name: a, spec: {noTlsVerify: false, proxyAddress: 127.0.0.1, hosts: []}}]";

  static class Subject {
    public String kind = "Service";
    public String name;
    public Legacy spec = new Legacy();
  }

  static class Binding {
    public String apiVersion;
    public String kind;
    public ObjectMeta metadata;
    public List<Subject> subjects = new ArrayList<>();
  }

  private final KubernetesClient client = ControlPlane.shared().client();
  private final KubernetesSerialization fabric8 = client.getKubernetesSerialization();
  private final DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();

  @BeforeAll
  static void installCrd() {
    ControlPlane.shared()
        .installCrd(new KubernetesSerialization().unmarshal(CRD, CustomResourceDefinition.class));
  }

  @ParameterizedTest
  @ValueSource(strings = {WITHOUT_DEFAULTS, SPELLED_OUT})
  void writingBackWithTheDocumentNeverRaisesTheGeneration(String subjects) {
    assertThat(generationsCaused(subjects, 20, serializer::toTree)).isZero();
  }

  @Test
  void addingDefaultsRaisesTheGenerationIfTheManifestOmitsThem() {
    assertThat(generationsCaused(WITHOUT_DEFAULTS, 3, (binding, live) -> binding)).isEqualTo(5);
  }

  @Test
  void omittingDefaultsRaisesTheGenerationIfTheManifestSpellsThemOut() {
    assertThat(generationsCaused(SPELLED_OUT, 3, (binding, live) -> serializer.toTree(binding)))
        .isEqualTo(5);
  }

  private long generationsCaused(
      String subjects, int syncs, BiFunction<Binding, GenericKubernetesResource, Object> write) {
    var bindings =
        client
            .genericKubernetesResources(
                new ResourceDefinitionContext.Builder()
                    .withGroup("writeback.test")
                    .withVersion("v1")
                    .withKind("Binding")
                    .withPlural("bindings")
                    .withNamespaced(true)
                    .build())
            .inNamespace(ControlPlane.shared().newNamespace());
    String git =
        "apiVersion: writeback.test/v1\nkind: Binding\nmetadata: {name: a}\nsubjects: " + subjects;
    GenericKubernetesResource live = null;
    for (int sync = 0; sync < syncs; sync++) {
      live =
          bindings
              .resource(fabric8.unmarshal(git, GenericKubernetesResource.class))
              .fieldManager("flux")
              .forceConflicts()
              .serverSideApply();
      Binding binding = serializer.read(live, Binding.class);
      binding.metadata.setLabels(Map.of("seen", "sync-" + sync));
      live =
          bindings
              .resource(
                  fabric8.convertValue(write.apply(binding, live), GenericKubernetesResource.class))
              .update();
      assertThat(live.getMetadata().getLabels()).containsEntry("seen", "sync-" + sync);
    }
    return live.getMetadata().getGeneration() - 1;
  }
}
