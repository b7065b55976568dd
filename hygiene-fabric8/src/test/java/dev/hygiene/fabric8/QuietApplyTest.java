package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;

/** The basics of {@code apply}: it writes only for a real change, and reports what changed. */
class QuietApplyTest extends OnRealServer {
  @Test
  void theResultReportsTheOutcomeAndEachChangedField() {
    assertThat(hygiene.apply(a.deployment()).outcome()).isEqualTo(Outcome.CREATED);
    assertThat(hygiene.apply(a.deployment()).outcome()).isEqualTo(Outcome.UNCHANGED);

    var result = hygiene.apply(a.deployment(), setImage("kubectl-set", a.deployment(), "app:2"));

    assertThat(result.outcome()).isEqualTo(Outcome.UPDATED);
    assertThat(result.changes())
        .singleElement()
        .hasToString(
            ".spec.template.spec.containers[name=app].image \"app:2\" -> \"app:1\" (last written by kubectl-set)");
    assertThat(result.toString())
        .startsWith("Deployment " + namespace + "/web updated: .spec.template");
    assertThat(Fixtures.container(live(a.deployment())).getImage()).isEqualTo("app:1");
  }

  @Test
  void anUnchangedObjectCostsNoRequestWithACachedCopyAndOneReadWithout() {
    var live = hygiene.apply(a.deployment()).resource();

    assertThat(sentBy(() -> hygiene.apply(a.deployment(), live))).isEmpty();
    assertThat(sentBy(() -> restarted().apply(a.deployment(), live))).isEmpty();
    assertThat(sentBy(() -> restarted().drift(a.deployment("args: [-v]"), live))).isEmpty();
    assertThat(sentBy(() -> restarted().apply(a.deployment())))
        .extracting(RequestLog.Request::method)
        .containsExactly("GET");
  }

  @Test
  void applyAndMetadataEditsDoNotMutateTheirArguments() {
    var live = hygiene.apply(Fixtures.stamped(a.deployment(), "1")).resource();
    var desired = Fixtures.scaled(Fixtures.stamped(a.deployment(), "2"), 3);
    String before = Fixtures.YAML.asJson(List.of(desired, live));

    operator()
        .leaveToOthers(".spec.template.spec.containers[*].image")
        .build()
        .apply(desired, live, RestartHash.builder().add("x", 1).build());
    hygiene.addFinalizer(live, "example.com/cleanup");
    hygiene.addLabels(live, Map.of("team", "a"));

    assertThat(Fixtures.YAML.asJson(List.of(desired, live))).isEqualTo(before);
  }

  @Test
  void aGitOpsStampInDesiredIsNotAChangeAndCausesOneWarning() {
    var live = hygiene.apply(Fixtures.stamped(a.deployment(), "1")).resource();

    for (var desired : List.of(Fixtures.stamped(a.deployment(), "2"), a.deployment())) {
      assertThat(sentBy(() -> hygiene.apply(desired, live))).isEmpty();
      assertThat(restarted().drift(desired, live).changes()).isEmpty();
    }
    assertThat(listener.warnings)
        .singleElement()
        .asString()
        .contains(Fixtures.STAMP, "MetadataFilter");
  }

  @Test
  void aGitOpsDirectiveSetInDesiredIsAChange() {
    var live = hygiene.apply(a.config("{a: b}")).resource();
    var guarded =
        new ConfigMapBuilder(a.config("{a: b}"))
            .editMetadata()
            .addToAnnotations("argocd.argoproj.io/sync-options", "Prune=false")
            .endMetadata()
            .build();

    assertThat(paths(hygiene.apply(guarded, live).changes()))
        .containsExactly(".metadata.annotations");
    assertThat(live(live).getMetadata().getAnnotations())
        .containsKey("argocd.argoproj.io/sync-options");
  }

  @Test
  void aGitOpsStampUsedInASelectorIsAChangeAndCausesAWarning() {
    Function<String, Service> service =
        commit ->
            a.of(
                Service.class,
                "{metadata: {name: web, labels: {%1$s: %2$s}}, spec: {ports: [{port: 80}], selector: {%1$s: %2$s}}}"
                    .formatted(Fixtures.STAMP, commit));
    hygiene.apply(service.apply("c1"));

    assertThat(hygiene.apply(service.apply("c2")).changes()).hasSize(2);
    assertThat(listener.warnings)
        .singleElement()
        .asString()
        .contains(".spec.selector", Fixtures.STAMP);
  }

  @Test
  void serverMetadataAndStatusLeftInDesiredAreNotSent() {
    var copy = hygiene.apply(a.config("{a: b}")).resource();
    patchAs("other", copy, "data: {c: d}");
    copy.setData(Map.of("a", "z"));

    var writes = writtenBy(() -> hygiene.apply(copy));

    assertThat(writes)
        .singleElement()
        .extracting(RequestLog.Request::body)
        .asString()
        .doesNotContain("managedFields", "resourceVersion", "creationTimestamp");
    assertThat(live(copy).getData()).isEqualTo(Map.of("a", "z", "c", "d"));
  }

  @Test
  void specialCharactersInDataAndInTheManagerNameAreStoredUnchanged() {
    String text =
        "caf\u00e9 \ud83d\ude80 \u0085\u2028\u007f\ufeff\uffff \t\r\n\"'\\ <&> ${x} #: {a}  ";
    var desired =
        new ConfigMapBuilder(a.config("{}")).addToData("a.b", text).addToData("no", "off").build();
    Hygiene odd = Hygiene.create(client, "my operator&force=false/\u00fc+");

    var live = odd.apply(desired).resource();

    assertThat(live(live).getData()).isEqualTo(desired.getData());
    assertThat(managersOf(live)).containsExactly("my operator&force=false/\u00fc+");
  }

  @Test
  void aDroppedStringDataKeyIsRemovedEvenIfItWasOnceAppliedAsStringData() {
    var live = applyAs(MANAGER, a.secret("stringData: {user: a, password: b}"));
    assertThat(hygiene.drift(a.secret("stringData: {user: a, password: b}"), live).changes())
        .isEmpty();

    var after = hygiene.apply(a.secret("stringData: {user: a}"), live).resource();

    assertThat(after.getData()).containsOnlyKeys("user");
  }

  @ParameterizedTest
  @NullAndEmptySource
  void aDroppedServiceAccountNameIsRemovedWithItsAlias(String none) {
    var privileged = a.deployment();
    privileged.getSpec().getTemplate().getSpec().setServiceAccountName("admin");
    hygiene.apply(privileged);

    var plain = a.deployment();
    plain.getSpec().getTemplate().getSpec().setServiceAccountName(none);

    var after = hygiene.apply(plain).resource();

    assertThat(after.getSpec().getTemplate().getSpec().getServiceAccountName()).isNull();
    assertThat(restarted().drift(plain, after).changes()).isEmpty();
  }

  @Test
  void aStructThatLosesItsLastFieldIsKeptAsAnEmptyObject() {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, properties: {'t/l~s': {type: object, properties: {auth: {type: string}}}}}",
            null));
    hygiene.apply(a.gadget(api, "{'t/l~s': {auth: scram}}"));
    hygiene.apply(a.deployment("securityContext: {privileged: false}"));

    var gadget = hygiene.apply(a.gadget(api, "{'t/l~s': {}}")).resource();
    var deployment = hygiene.apply(a.deployment("securityContext: {}")).resource();

    assertThat(gadget.getAdditionalProperties()).containsEntry("spec", Map.of("t/l~s", Map.of()));
    assertThat(Fixtures.container(deployment).getSecurityContext())
        .isNotNull()
        .hasAllNullFieldsOrPropertiesExcept("additionalProperties");
  }

  @Test
  void aDifferenceThatMayBeACrdDefaultIsResolvedOnceAndThenRemembered() {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, properties: {routes: {type: array, items: {type: object, properties: {to: {type: string}, weight: {type: integer, default: 1}}}}}}",
            "{type: object}"));
    var desired = a.gadget(api, "{routes: [{to: a}]}");
    var live = hygiene.apply(desired).resource();
    Hygiene restarted = restarted();

    assertThat(restarted.drift(desired, live).changes())
        .extracting(Change::kind)
        .containsExactly(Change.Kind.UNSURE);
    assertThat(restarted.apply(desired, live).outcome()).isEqualTo(Outcome.UNCHANGED);
    var labelled = patchAs("other", live, "metadata: {labels: {a: b}}");
    assertThat(sentBy(() -> restarted.apply(desired, labelled))).isEmpty();
  }

  @Test
  void aLongValueIsShortenedWhenPrintedButKeptWholeInTheChange() {
    var live = hygiene.apply(a.config("{a: b}")).resource();

    Change change =
        hygiene.drift(a.config("{a: \"" + "line\\n".repeat(500) + "\"}"), live).changes().get(0);

    assertThat(change.toString()).hasSizeLessThan(160).hasLineCount(1);
    assertThat(change.desired()).asString().hasSize(2500);
  }

  @Test
  void anObjectWithoutANamespaceIsCreatedInTheClientsNamespace() {
    var config = PLANE.config();
    config.setNamespace(namespace);
    var desired =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withName("config")
            .endMetadata()
            .addToData("a", "b")
            .build();
    try (var scoped = new KubernetesClientBuilder().withConfig(config).build()) {
      Hygiene local = Hygiene.create(scoped, MANAGER);
      var live = local.apply(desired).resource();

      assertThat(live.getMetadata().getNamespace()).isEqualTo(namespace);
      assertThat(local.apply(desired, live).outcome()).isEqualTo(Outcome.UNCHANGED);
    }
  }

  @Group("apps")
  @Version("v1")
  @Kind("Deployment")
  public static class OwnDeployment extends Deployment {}

  @Test
  void aSubclassOfABuiltInModelFollowsTheRulesOfItsKind() {
    OwnDeployment desired =
        a.of(OwnDeployment.class, Fixtures.workload("", "resources: {limits: {cpu: 1000m}}"));

    assertThat(hygiene.apply(desired).rewritten()).isEmpty();
    assertThat(writtenBy(() -> restarted().apply(desired))).isEmpty();
  }

  @Test
  void applyIfUnchangedAnswersOnlyWhenThereIsNothingToWrite() {
    var stored = hygiene.apply(a.config("{mode: a}")).resource();
    Hygiene restarted = restarted();

    assertThat(
            sentBy(
                () -> {
                  assertThat(
                          restarted
                              .applyIfUnchanged(a.config("{mode: a}"), stored, null)
                              .map(ApplyResult::outcome))
                      .contains(Outcome.UNCHANGED);
                  assertThat(restarted.applyIfUnchanged(a.config("{mode: b}"), stored, null))
                      .isEmpty();
                }))
        .isEmpty();
  }
}
