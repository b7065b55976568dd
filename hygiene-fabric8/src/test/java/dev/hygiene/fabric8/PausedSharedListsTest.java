package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A pause holds a pod template back, and must not make us forget which items in it are ours. */
class PausedSharedListsTest extends OnRealServer {
  private final RestartHash paused = RestartHash.builder().pausedBy(a.pausing(true)).build();
  private final RestartHash unpaused = RestartHash.builder().pausedBy(a.pausing(false)).build();

  private Hygiene sharing() {
    return operator()
        .shareList(".spec.template.spec.containers[*].args")
        .adoptDesiredFrom("predecessor")
        .build();
  }

  private Deployment withArgs(String... args) {
    return a.deployment("args: " + List.of(args));
  }

  private Deployment withSidecar(String arg) {
    return new DeploymentBuilder(a.deployment())
        .editSpec()
        .editTemplate()
        .editSpec()
        .addNewContainer()
        .withName("sidecar")
        .withImage("sidecar:1")
        .withArgs(arg)
        .endContainer()
        .endSpec()
        .endTemplate()
        .endSpec()
        .build();
  }

  private static List<String> args(ApplyResult<Deployment> result) {
    return result.resource().getSpec().getTemplate().getSpec().getContainers().stream()
        .map(Container::getArgs)
        .flatMap(List::stream)
        .toList();
  }

  @Test
  void itemsThatAreAdoptedInAPauseAreOursAfterIt() {
    createAs("predecessor", withArgs("old", "theirs"));
    Hygiene sharing = sharing();
    sharing.apply(withArgs("old"), null, paused);
    var resumed = sharing.apply(withArgs("old"), null, unpaused).resource();

    assertThat(writtenBy(() -> sharing().apply(withArgs("old"), resumed, unpaused))).isEmpty();
    assertThat(args(sharing.apply(withArgs("new"), null, unpaused)))
        .containsExactly("new", "theirs");
  }

  @Test
  void aListThatIsHeldBackGainsTheItemsThatAreAlreadyInIt() {
    hygiene.apply(withArgs("old"), null, unpaused);
    Hygiene sharing = sharing();

    assertThat(args(sharing.apply(withArgs("old", "held"), null, paused))).containsExactly("old");
    assertThat(writtenBy(() -> sharing().apply(withArgs("old", "held"), null, paused))).isEmpty();
    patchAs(
        "them",
        a.deployment(),
        "spec: {template: {spec: {containers: [{name: app, args: [old, held]}]}}}");
    assertThat(args(sharing.apply(withArgs("new"), null, unpaused))).containsExactly("new", "held");
  }

  @Test
  void theItemsOfAContainerThatGoesAndComesBackInAPauseAreStillOurs() {
    Hygiene sharing = sharing();
    sharing.apply(withSidecar("old"), null, unpaused);

    assertThat(args(sharing.apply(Fixtures.scaled(a.deployment(), 2), null, paused)))
        .containsExactly("old");
    assertThat(args(sharing.apply(withSidecar("new"), null, unpaused))).containsExactly("new");
  }
}
