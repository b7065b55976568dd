package dev.hygiene.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import org.junit.jupiter.api.RepeatedTest;

@EnableControlPlane
class EnableControlPlaneTest {
  KubernetesClient client;

  @RepeatedTest(2)
  void eachTestCanCreateTheSameObjectsInAnyNamespace() {
    var config =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withName("web")
            .withFinalizers("example.com/held")
            .endMetadata()
            .build();
    var explicit = new NamespaceBuilder().withNewMetadata().withName("made").endMetadata().build();
    assertThat(client.configMaps().list().getItems()).isEmpty();

    client.resource(explicit).create();
    client.resource(config).inNamespace("made").create();
    client.resource(config).inNamespace("never-made").create();
    var applied = client.resource(config).fieldManager("ours").serverSideApply();

    assertThat(applied.getMetadata().getNamespace()).isEqualTo("test");
    assertThat(applied.getMetadata().getManagedFields()).isNotEmpty();
  }
}
