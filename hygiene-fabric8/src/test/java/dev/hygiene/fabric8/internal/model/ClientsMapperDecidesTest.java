package dev.hygiene.fabric8.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.hygiene.fabric8.internal.model.AuthorsMappers.Spec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Customisations of the client's Jackson mapper apply to the operator's own classes, but not to
 * fabric8's generated models.
 */
@Tag("jackson2")
class ClientsMapperDecidesTest {
  @Group("example.com")
  @Version("v1")
  static class Gadget extends CustomResource<Spec, Void> {}

  @ParameterizedTest
  @MethodSource("dev.hygiene.fabric8.internal.model.AuthorsMappers#serializations")
  void aCustomResourcesSpecIsSerializedByTheClientsMapper(KubernetesSerialization serialization) {
    Models models = new Models(serialization);
    Gadget gadget = new Gadget();
    gadget.setMetadata(new ObjectMetaBuilder().withName("a").build());
    gadget.setSpec(new Spec());
    Object written = models.tree(gadget).get("spec");

    assertThat(written).isNotEqualTo(Models.DEFAULT.tree(gadget).get("spec"));
    assertThat(models.snapshot(Names.of(gadget), gadget).tree()).containsEntry("spec", written);
    assertThat(models.liveTree(gadget, false)).containsEntry("spec", written);
  }

  @JsonIgnoreProperties("workingDir")
  abstract static class HidingWorkingDir {}

  @Test
  void aMixInIsIgnoredForAGeneratedModelWithOrWithoutANullAnnotation() {
    Models hiding = new Models(AuthorsMappers.withMixIn(Container.class, HidingWorkingDir.class));
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withName("a")
            .endMetadata()
            .withNewSpec()
            .addNewContainer()
            .withWorkingDir("/app")
            .endContainer()
            .endSpec()
            .build();
    Object spec = Models.DEFAULT.tree(pod).get("spec");
    assertThat(hiding.snapshot(Names.of(pod), pod).tree()).containsEntry("spec", spec);

    pod.getMetadata().getAnnotations().put("empty", null);

    assertThat(hiding.snapshot(Names.of(pod), pod).tree()).containsEntry("spec", spec);
  }
}
