package dev.hygiene.fabric8;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The options {@code ignoreOrder}, {@code shareList} and {@code exclusive}. */
class ListOptionsTest extends OnRealServer {
  private static final String ENV = ".spec.template.spec.containers[*].env";

  private Deployment env(String... items) {
    return a.deployment("env: [" + String.join(", ", items) + "]");
  }

  private static String variable(String name, String value) {
    return "{name: %s, value: '%s'}".formatted(name, value);
  }

  private static List<String> names(Deployment deployment) {
    return Fixtures.container(deployment).getEnv().stream().map(EnvVar::getName).toList();
  }

  private ServiceAccount account(String... secrets) {
    return a.of(
        ServiceAccount.class,
        "{metadata: {name: app}, imagePullSecrets: [%s]}"
            .formatted(Arrays.stream(secrets).map("{name: %s}"::formatted).collect(joining(", "))));
  }

  private ServiceAccount anotherWriterSetsPullSecrets(String... secrets) {
    return patchAs(
        "platform",
        account(),
        Fixtures.YAML.asJson(Map.of("imagePullSecrets", account(secrets).getImagePullSecrets())));
  }

  private static List<String> secrets(ApplyResult<ServiceAccount> result) {
    return result.resource().getImagePullSecrets().stream()
        .map(LocalObjectReference::getName)
        .toList();
  }

  private Hygiene sharing() {
    return operator().shareList(".imagePullSecrets").failOnConflict().build();
  }

  @Test
  void withIgnoreOrderReorderingWritesNothingAndScalingKeepsTheStoredOrder() {
    Hygiene unordered = operator().ignoreOrder(ENV).build();
    var before = unordered.apply(env(variable("A", "1"), variable("B", "2"))).resource();
    var swapped = env(variable("B", "2"), variable("A", "1"));

    assertThat(sentBy(() -> operator().ignoreOrder(ENV).build().apply(swapped, before))).isEmpty();
    assertThat(unordered.apply(Fixtures.scaled(swapped, 3)).resource().getSpec().getTemplate())
        .isEqualTo(before.getSpec().getTemplate());
    assertThat(
            unordered.apply(env(variable("B", "3"), variable("A", "1"))).restart().shouldRestart())
        .isTrue();
  }

  @Test
  void withIgnoreOrderAReorderingThatChangesVariableExpansionIsStillApplied() {
    Hygiene unordered = operator().ignoreOrder(ENV).build();
    unordered.apply(env(variable("B", "$(A)"), variable("A", "1"), variable("C", "2")));

    var after =
        unordered
            .apply(env(variable("A", "1"), variable("B", "$(A)"), variable("C", "2")))
            .resource();

    assertThat(names(after)).containsExactly("A", "B", "C");
    assertThat(
            sentBy(
                () ->
                    unordered.apply(
                        env(variable("C", "2"), variable("A", "1"), variable("B", "$(A)")), after)))
        .isEmpty();
  }

  @Test
  void ignoreOrderWorksOnNestedAtomicLists() {
    Function<String, HasMetadata> role =
        rules ->
            a.generic(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [%s]}"
                    .formatted(rules));
    String rule = "{apiGroups: [''], resources: [%s], verbs: [%s]}";
    Supplier<Hygiene> unordered = () -> operator().ignoreOrder(".rules[*].verbs", ".rules").build();
    unordered
        .get()
        .apply(
            role.apply(
                rule.formatted("pods", "get, list")
                    + ", "
                    + rule.formatted("secrets", "get, watch")));

    assertThat(
            writtenBy(
                () ->
                    unordered
                        .get()
                        .apply(
                            role.apply(
                                rule.formatted("secrets", "watch, get")
                                    + ", "
                                    + rule.formatted("pods", "list, get")))))
        .isEmpty();
    assertThat(
            unordered
                .get()
                .apply(
                    role.apply(
                        rule.formatted("secrets", "get")
                            + ", "
                            + rule.formatted("pods", "list, get")))
                .outcome())
        .isEqualTo(Outcome.UPDATED);
  }

  @Test
  void ourEditOfASharedListReplacesOnlyOurItemEvenAfterAnOperatorRestart() {
    sharing().apply(account("ours"));
    var theirs = anotherWriterSetsPullSecrets("first", "ours", "last");

    assertThat(sentBy(() -> sharing().apply(account("ours"), theirs))).isEmpty();
    assertThat(secrets(sharing().apply(account("new")))).containsExactly("first", "new", "last");
    assertThat(secrets(sharing().apply(account()))).containsExactly("first", "last");
    assertThat(secrets(sharing().apply(account()))).containsExactly("first", "last");
    assertThat(live(account()).getMetadata().getAnnotations()).isEmpty();
  }

  @Test
  void theRecordOfSharedItemsKeepsItsFormat() {
    assertThat(sharing().apply(account("ours")).resource().getMetadata().getAnnotations())
        .isEqualTo(
            Map.of(
                "hygiene.dev/shared-items-02781ae6",
                "v1:{\".imagePullSecrets\":[\"c5e716410571\"]}"));
  }

  @Test
  void ourItemInASharedListIsRestoredWhenAnotherWriterRemovesIt() {
    Hygiene sharing = sharing();
    sharing.apply(account("ours"));
    anotherWriterSetsPullSecrets("ours", "theirs");
    var labelled = account("ours");
    labelled.getMetadata().setLabels(Map.of("a", "b"));
    sharing.apply(labelled);

    assertThat(secrets(sharing.apply(labelled, anotherWriterSetsPullSecrets("theirs"))))
        .containsExactly("theirs", "ours");
  }

  @Test
  void anOldItemThatARollbackRestoresToASharedListIsStillTreatedAsOurs() {
    Hygiene sharing = operator().shareList(".spec.template.spec.containers[*].args").build();
    sharing.apply(a.deployment("args: [old]"));
    sharing.apply(a.deployment("args: [new]"));
    patchAs(
        "kubectl",
        a.deployment(),
        "spec: {template: {spec: {containers: [{name: app, args: [old, theirs]}]}}}");

    assertThat(Fixtures.container(sharing.apply(a.deployment("args: [new]")).resource()).getArgs())
        .containsExactly("new", "theirs");
  }

  @Test
  void anItemAddedToASharedListJustBeforeOurWriteIsKept() throws IOException {
    sharing().apply(account("ours"));
    try (var network = new FaultyNetwork(admin, 0)) {
      network.beforeNextWrite(() -> anotherWriterSetsPullSecrets("ours", "theirs"));

      assertThat(
              secrets(
                  Hygiene.builder(network.client(), MANAGER)
                      .shareList(".imagePullSecrets")
                      .build()
                      .apply(account("new"))))
          .containsExactly("new", "theirs");
    }
  }

  @Test
  void twoOperatorsShareAListAndAnItemAppliedBeforeShareListIsOurs() {
    hygiene.apply(account("ours"));
    Hygiene other = Hygiene.builder(admin, "other").shareList(".imagePullSecrets").build();
    other.apply(account("theirs"));
    sharing().apply(account("ours"));

    assertThat(secrets(sharing().apply(account("new")))).containsExactly("new", "theirs");
    assertThat(other.apply(account("theirs")).outcome()).isEqualTo(Outcome.UNCHANGED);
  }

  @Test
  void ourItemInASharedListIsRecognisedAfterTheCrdAddsDefaultsToIt() {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, properties: {items: {type: array, items: {type: object, properties: {a: {type: string}, b: {type: string}, mode: {type: string, default: x}}}}}}",
            null));
    Function<String, ApplyResult<?>> apply =
        item ->
            operator()
                .shareList(".spec.items")
                .build()
                .apply(a.gadget(api, "{items: [%s]}".formatted(item)));
    assertThat(apply.apply("{a: ours, b: c}").outcome()).isEqualTo(Outcome.CREATED);
    patchAs("them", a.gadget(api, "{}"), "spec: {items: [{a: ours, b: c}, {a: theirs}]}");

    assertThat(
            writtenBy(
                () ->
                    assertThat(apply.apply("{a: ours, b: c}").outcome())
                        .isEqualTo(Outcome.UNCHANGED)))
        .isEmpty();
    assertThat(Models.DEFAULT.tree(apply.apply("{a: ours}").resource()))
        .containsEntry("spec", Fixtures.tree("items: [{a: ours, mode: x}, {a: theirs, mode: x}]"));
  }

  @Test
  void anExclusiveTemplateLosesOthersFieldsButKeepsTheRolloutRestartAnnotation() {
    Hygiene strict =
        operator()
            .exclusive(".spec.template")
            .leaveToOthers(".spec.template.spec.nodeSelector")
            .build();
    var desired = env(variable("A", "1"));
    strict.apply(desired);
    var restarted =
        patchAs(
            "kubectl-rollout",
            desired,
            "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}, spec: {nodeSelector: {a: b}}}}");

    assertThat(sentBy(() -> strict.apply(desired, restarted))).isEmpty();

    var edited =
        patchAs(
            "kubectl-edit",
            desired,
            "{metadata: {labels: {outside: x}}, spec: {template: {metadata: {annotations: {note: x}}, spec: {hostname: h, containers: [{name: app, env: [{name: DEBUG, value: x}]}, {name: old, image: 'old:1'}]}}}}");
    var result = strict.apply(desired, edited);

    assertThat(result.resource().getSpec()).isEqualTo(restarted.getSpec());
    assertThat(result.resource().getMetadata().getLabels()).containsKey("outside");
    assertThat(result.changes())
        .hasSize(4)
        .allMatch(change -> "kubectl-edit".equals(change.lastWriter()));
    assertThat(sentBy(() -> strict.apply(desired, result.resource()))).isEmpty();
  }

  @Test
  void exclusiveKeepsServerDefaultsThatTheObjectsCreatorOwns() {
    var before = createAs("creator", a.deployment("ports: [{containerPort: 80}]"));
    Supplier<Hygiene> strict = () -> operator().exclusive(".spec").build();

    var after = strict.get().apply(a.deployment("ports: [{containerPort: 80}]")).resource();

    assertThat(after.getSpec()).isEqualTo(before.getSpec());
    assertThat(
            sentBy(() -> strict.get().apply(a.deployment("ports: [{containerPort: 80}]"), after)))
        .isEmpty();
  }

  @Test
  void exclusiveRemovesADefaultThatOurEditMakesOutdatedInTheSameRoll() {
    Supplier<Hygiene> strict = () -> operator().exclusive(".spec.template").build();
    strict.get().apply(a.deployment());
    patchAs(
        "kubectl",
        a.deployment(),
        "spec: {template: {spec: {containers: [{name: app, image: 'app:latest', imagePullPolicy: Always}]}}}");
    setImage("kubectl-set", a.deployment(), "untagged");

    var after = strict.get().apply(a.deployment()).resource();

    assertThat(Fixtures.container(after).getImagePullPolicy()).isEqualTo("IfNotPresent");
    assertThat(sentBy(() -> strict.get().apply(a.deployment(), after))).isEmpty();
  }

  @Test
  void exclusiveRemovesADefaultTogetherWithTheForeignFieldThatCausedIt() {
    Supplier<Hygiene> strict = () -> operator().exclusive(".spec").build();
    var policy =
        a.generic(
            "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: p}, spec: {podSelector: {}}}");
    var before = strict.get().apply(policy).resource();
    patchAs("kubectl", policy, "spec: {egress: [{}], policyTypes: [Ingress, Egress]}");

    assertThat(strict.get().apply(policy).resource().getAdditionalProperties().get("spec"))
        .isEqualTo(before.getAdditionalProperties().get("spec"));
  }

  @Test
  void aFightOverAListSuggestsShareListAndIgnoreOrder() {
    hygiene.apply(account("ours"));
    for (int round = 0; round < 4; round++) {
      hygiene.apply(account("ours"), anotherWriterSetsPullSecrets("ours", "theirs"));
    }

    assertThat(listener.fights).singleElement().asString().contains("shareList", "ignoreOrder");
  }
}
