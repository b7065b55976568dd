package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.metadata.MetadataFilter;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/**
 * Upgrading the library rolls no pods. The first release let children inherit keys such as {@code
 * app.kubernetes.io/version}. These retired keys are no longer inherited, but are still in the
 * templates of running workloads.
 */
class UpgradesRollNothingTest extends OnRealServer {
  private static final String VERSION = "app.kubernetes.io/version";
  private static final String HEALTH = "argocd.argoproj.io/ignore-healthcheck";
  private static final MetadataFilter TODAY = MetadataFilter.gitOps();
  private static final MetadataFilter FIRST_RELEASE = TODAY.frozenAt(1);

  private StatefulSet inheriting(MetadataFilter filter, String version) {
    StatefulSet set = a.statefulSet("1Gi");
    for (ObjectMeta metadata :
        List.of(
            set.getMetadata(),
            set.getSpec().getTemplate().getMetadata(),
            set.getSpec().getVolumeClaimTemplates().get(0).getMetadata())) {
      metadata.setLabels(filter.inheritLabels(Map.of(VERSION, version), metadata.getLabels()));
      metadata.setAnnotations(filter.inheritAnnotations(Map.of(HEALTH, "true")));
    }
    return set;
  }

  private static ObjectMeta podMetadata(StatefulSet set) {
    return set.getSpec().getTemplate().getMetadata();
  }

  @Test
  void keysThatAreNoLongerInheritedStayOnPodsUntilTheNextRealRoll() {
    var before = applyAs(MANAGER, inheriting(FIRST_RELEASE, "1.0"));

    var upgraded = hygiene.apply(inheriting(TODAY, "1.0")).resource();

    assertThat(upgraded.getSpec()).isEqualTo(before.getSpec());
    assertThat(upgraded.getMetadata().getLabels()).isEmpty();
    assertThat(sentBy(() -> restarted().apply(inheriting(TODAY, "2.0"), upgraded))).isEmpty();

    var next = inheriting(TODAY, "2.0");
    next.getSpec().setReplicas(3);
    assertThat(podMetadata(hygiene.apply(next).resource())).isEqualTo(podMetadata(before));

    next.getSpec().getTemplate().getSpec().getContainers().get(0).setImage("app:2");
    var rolled = hygiene.apply(next).resource();

    assertThat(podMetadata(rolled).getLabels()).containsOnlyKeys("app");
    assertThat(podMetadata(rolled).getAnnotations()).isEmpty();
  }

  @Test
  void aVersionLabelThatTheOperatorSetsItselfIsAppliedAndRolls() {
    applyAs(MANAGER, inheriting(FIRST_RELEASE, "1.0"));
    var own = inheriting(TODAY, "1.0");
    podMetadata(own).setLabels(TODAY.inheritLabels(Map.of(), Map.of("app", "web", VERSION, "3.9")));

    var result = hygiene.apply(own);

    assertThat(podMetadata(result.resource()).getLabels()).containsEntry(VERSION, "3.9");
    assertThat(result.restart().shouldRestart()).isTrue();
    assertThat(listener.warnings).isEmpty();
  }

  @Test
  void aHashOfThePodTemplateDoesNotRollForKeysThatAreNoLongerInherited() {
    var released = inheriting(FIRST_RELEASE, "1.0");
    var before =
        operator()
            .filter(FIRST_RELEASE)
            .build()
            .apply(released, null, ofTemplate(released))
            .resource();
    var today = inheriting(TODAY, "1.0");

    assertThat(ofTemplate(today).decide(before).reasons()).isEmpty();
    assertThat(restarted().apply(today, before, ofTemplate(today)).resource().getSpec())
        .isEqualTo(before.getSpec());

    today.getSpec().getTemplate().getSpec().setHostname("other");
    assertThat(ofTemplate(today).decide(before).shouldRestart()).isTrue();
  }

  @Test
  void replacingOneHashWithAnotherSkipsTheRollOnlyOnce() {
    var before = hygiene.apply(a.deployment(), null, of("old")).resource();

    var moved = restarted().apply(a.deployment(), before, of("new").replacing("method", of("old")));

    assertThat(moved.resource().getSpec()).isEqualTo(before.getSpec());

    var back = restarted().apply(a.deployment(), null, of("old").replacing("method", of("new")));

    assertThat(back.restart().shouldRestart()).isTrue();
  }

  @Test
  void anInputThatChangesWhileTheHashIsReplacedRolls() {
    hygiene.apply(a.deployment(), null, of("old"));

    var result =
        restarted().apply(a.deployment(), null, of("new").replacing("method", of("edited")));

    assertThat(result.restart().shouldRestart()).isTrue();
  }

  private static RestartHash of(String value) {
    return RestartHash.builder().add("value", value).build();
  }

  private static RestartHash ofTemplate(StatefulSet set) {
    return RestartHash.builder().add("pods", set.getSpec().getTemplate()).build();
  }

  @Test
  void aVersionLabelThatTheOperatorSetItselfIsRemovedWhenDesiredDropsIt() {
    var created = hygiene.apply(versioned(a.deployment())).resource();
    assertThat(created.getMetadata().getGenerateName()).isNull();
    assertThat(created.getMetadata().getAnnotations()).isEmpty();
    assertThat(sentBy(() -> restarted().apply(versioned(a.deployment()), created))).isEmpty();

    var dropped = new AtomicReference<Deployment>();
    assertThat(sentBy(() -> dropped.set(restarted().apply(a.deployment(), created).resource())))
        .hasSize(1);

    assertThat(labels(dropped.get())).doesNotContainKey(VERSION);
    assertThat(sentBy(() -> restarted().apply(a.deployment(), dropped.get()))).isEmpty();
  }

  @Test
  void aVersionLabelThatTheOperatorSetInACustomResourcesTemplateCanBeRemoved() {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api, "{type: object, x-kubernetes-preserve-unknown-fields: true}", null));
    String spec = "{template: {metadata: {labels: {app: a, %s}}}}";
    var created = hygiene.apply(a.gadget(api, spec.formatted(VERSION + ": v1"))).resource();

    var dropped = restarted().apply(a.gadget(api, spec.formatted("")), created).resource();

    assertThat(dropped.<Map<String, Object>>get("spec", "template", "metadata", "labels"))
        .containsOnlyKeys("app");
  }

  @Test
  void aRetiredKeyThatDesiredStillSetsCanBeRemovedAfterTheNextWrite() {
    var before = applyAs(MANAGER, versioned(a.deployment()));
    assertThat(sentBy(() -> hygiene.apply(versioned(a.deployment()), before))).isEmpty();

    var scaled = versioned(a.deployment());
    scaled.getSpec().setReplicas(5);
    assertThat(hygiene.apply(scaled).resource().getSpec().getTemplate())
        .isEqualTo(before.getSpec().getTemplate());

    assertThat(labels(restarted().apply(a.deployment()).resource())).doesNotContainKey(VERSION);
  }

  @Test
  void settingOneRetiredKeyInDesiredKeepsTheOtherRetiredKeysInTheTemplate() {
    var before = applyAs(MANAGER, inheriting(FIRST_RELEASE, "1.0"));
    var own = inheriting(TODAY, "1.0");
    podMetadata(own).setLabels(podMetadata(before).getLabels());
    own.getSpec().setReplicas(3);

    var scaled = hygiene.apply(own).resource();

    assertThat(podMetadata(scaled)).isEqualTo(podMetadata(before));
    assertThat(sentBy(() -> restarted().apply(own, scaled))).isEmpty();
  }

  @Test
  void aVersionLabelDroppedDuringAPauseIsRemovedAfterIt() {
    hygiene.apply(versioned(a.deployment()), null, of("same"));
    var scaled = a.deployment();
    scaled.getSpec().setReplicas(0);

    var owner = a.ownerWithPause(true);

    var held =
        hygiene.apply(
            scaled, null, RestartHash.builder().add("value", "same").pausedBy(owner).build());

    assertThat(labels(held.resource())).containsKey(VERSION);
    assertThat(labels(restarted().apply(scaled, null, of("same")).resource()))
        .doesNotContainKey(VERSION);
  }

  @Test
  void anotherWritersGenerateNameIsKeptWhenDesiredSetsARetiredKey() {
    var theirs = a.deployment();
    theirs.getMetadata().setGenerateName("web-");
    applyAs("other", theirs);

    assertThat(hygiene.apply(versioned(a.deployment())).resource().getMetadata().getGenerateName())
        .isEqualTo("web-");
  }

  private static Deployment versioned(Deployment deployment) {
    return deployment
        .edit()
        .editSpec()
        .editTemplate()
        .editMetadata()
        .addToLabels(VERSION, "1.0")
        .endMetadata()
        .endTemplate()
        .endSpec()
        .build();
  }

  private static Map<String, String> labels(Deployment deployment) {
    return deployment.getSpec().getTemplate().getMetadata().getLabels();
  }
}
