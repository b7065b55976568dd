package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * While a pause holds back changes to a pod template, the library must still track which items of
 * its shared lists are ours.
 */
class PausedSharedListsTest extends OnRealServer {
  private final RestartHash paused = RestartHash.builder().pausedBy(a.ownerWithPause(true)).build();
  private final RestartHash unpaused =
      RestartHash.builder().pausedBy(a.ownerWithPause(false)).build();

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
  void itemsTakenOverDuringAPauseAreOursAfterIt() {
    createAs("predecessor", withArgs("old", "theirs"));
    Hygiene sharing = sharing();
    sharing.apply(withArgs("old"), null, paused);
    var resumed = sharing.apply(withArgs("old"), null, unpaused).resource();

    assertThat(writtenBy(() -> sharing().apply(withArgs("old"), resumed, unpaused))).isEmpty();
    assertThat(args(sharing.apply(withArgs("new"), null, unpaused)))
        .containsExactly("new", "theirs");
  }

  @Test
  void duringAPauseOnlyItemsAlreadyInTheListAreRecordedAsOurs() {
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
  void theItemsOfAContainerDroppedDuringAPauseAndThenRestoredAreStillOurs() {
    Hygiene sharing = sharing();
    sharing.apply(withSidecar("old"), null, unpaused);

    assertThat(args(sharing.apply(Fixtures.scaled(a.deployment(), 2), null, paused)))
        .containsExactly("old");
    assertThat(args(sharing.apply(withSidecar("new"), null, unpaused))).containsExactly("new");
  }
}
