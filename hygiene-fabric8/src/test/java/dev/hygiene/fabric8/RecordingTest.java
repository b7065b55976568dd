package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The {@link Hygiene} for unit tests, which has no server. */
class RecordingTest {
  private final Recording recording = new Recording();
  private final Hygiene hygiene = recording.hygiene();
  private final Service owner =
      new ServiceBuilder().withNewMetadata().withName("owner").endMetadata().build();

  private static ConfigMap config(String name) {
    return new ConfigMapBuilder().withNewMetadata().withName(name).endMetadata().build();
  }

  @Test
  void editsAddUpOnACopy() {
    hygiene.addFinalizer(owner, "example.com/a");
    hygiene.addFinalizer(owner, "example.com/b");
    hygiene.removeFinalizer(owner, "example.com/a");
    hygiene.addLabels(owner, Map.of("kept", "1", "dropped", "2"));
    hygiene.removeLabels(owner, "dropped");
    hygiene.applyStatus(owner, Conditions.of(owner, "Ready", true, "Ready", ""));

    Service edited = recording.edited(owner);
    assertThat(edited.getFinalizers()).containsExactly("example.com/b");
    assertThat(edited.getMetadata().getLabels()).containsOnlyKeys("kept");
    assertThat(edited.getStatus().getConditions()).hasSize(1);
    assertThat(owner.getMetadata().getLabels()).isEmpty();
  }

  @Test
  void theLastListOfEachSetCountsAndAHeldChildWaits() {
    hygiene.applyChildren(owner, List.of(config("dropped")));
    hygiene.applyChildren(owner, Children.of(config("other")).named("other"));
    hygiene.apply(config("single"));
    var result =
        hygiene.applyChildren(owner, Children.of().add(config("held"), ChildOption.held("backup")));

    assertThat(recording.children())
        .containsExactly(config("held"), config("other"), config("single"));
    assertThat(recording.waiting()).containsExactly(config("held"));
    assertThat(result.ready().getMessage()).contains("backup");
    assertThatThrownBy(() -> recording.child(ConfigMap.class, "dropped"))
        .hasMessageContaining("ConfigMap single");
  }

  @Test
  void aListThatNoServerCouldStoreIsRefused() {
    ConfigMap a = config("a");
    for (Children wrong :
        List.of(
            Children.of(a, config("a")),
            Children.of().add(a, ChildOption.after(a)),
            Children.of().add(a, ChildOption.after(config("unlisted"))))) {
      assertThatIllegalArgumentException().isThrownBy(() -> hygiene.applyChildren(owner, wrong));
    }
  }
}
