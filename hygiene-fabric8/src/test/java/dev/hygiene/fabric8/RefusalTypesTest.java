package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.error.InvalidObjectException;
import dev.hygiene.fabric8.error.WriteRefusedException;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A write that can never succeed throws a specific exception that names the field, and is not
 * retried.
 */
class RefusalTypesTest extends OnRealServer {
  private static final String API = Fixtures.newApi();
  private static final String SCHEMA =
      """
      {type: object, x-kubernetes-validations: [{rule: "!has(self.text) || self.text != 'bad'"}], properties: {
        text: {type: string},
        immutable: {type: integer, maximum: 10},
        color: {type: string, enum: [red]},
        fixed: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]},
        worded: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: cannot be changed}]},
        grows: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]},
        tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}}}""";

  record Size(int size) {}

  @Group("retyped.example.com")
  @Version("v1")
  public static class Gadget extends CustomResource<Size, Size> implements Namespaced {
    private static final long serialVersionUID = 1L;
  }

  @BeforeAll
  static void installCrd() {
    PLANE.installCrd(Fixtures.gadgetCrd(API, SCHEMA, SCHEMA));
  }

  /**
   * Builds an object. The kind is either an apiVersion and a kind, such as "batch/v1 Job", or
   * "Gadget".
   */
  private GenericKubernetesResource object(String kind, String content) {
    String[] type = (kind.contains(" ") ? kind : API + " " + kind).split(" ", 2);
    return a.generic(
        "{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}"
            .formatted(type[0], type[1], namespace, content));
  }

  private <E extends WriteRefusedException> E assertRefused(
      Class<E> type, String path, int writes, ThrowingCallable call) {
    log.clear();
    Throwable thrown = catchThrowable(call);

    assertThat(thrown)
        .isInstanceOf(type)
        .hasMessageContainingAll(path, "Sending it again will not help");
    assertThat(type.cast(thrown).paths()).containsExactly(FieldPath.parse(path));
    assertThat(thrown.getMessage()).hasSizeLessThan(900);
    assertThat(log.requests())
        .filteredOn(request -> request.method().equals("PATCH"))
        .hasSize(writes);
    return type.cast(thrown);
  }

  private InvalidObjectException assertInvalid(String path, ThrowingCallable call) {
    return assertRefused(InvalidObjectException.class, path, 1, call);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          v1 Pod | spec: {containers: [{name: a, image: a}</, {name: b, image: b}>]} | .spec.containers
          v1 Pod | spec: {hostname: <a/b>, activeDeadlineSeconds: <9/5>, containers: [{name: a, image: a}]} | .spec.hostname
          v1 Pod | spec: {containers: [{name: a, image: a}], tolerations: [{key: <a/b>, operator: Exists}]} | .spec.tolerations
          v1 Pod | spec: {containers: [{name: a, image: a}], activeDeadlineSeconds: <5/9>} | .spec.activeDeadlineSeconds
          v1 Pod | spec: {containers: [{name: a, image: a}], schedulingGates: [{name: <a/b>}]} | .spec.schedulingGates[0].name
          batch/v1 Job | spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: <a/b>}]}}} | .spec.template
          v1 PersistentVolumeClaim | spec: {storageClassName: <a/b>, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}} | .spec.storageClassName
          v1 Service | spec: {type: LoadBalancer, loadBalancerClass: <a/b>, ports: [{port: 80}]} | .spec.loadBalancerClass
          v1 Secret | type: <a/b> | .type
          v1 ConfigMap | immutable: <true/false> | .immutable
          storage.k8s.io/v1 StorageClass | provisioner: <a/b> | .provisioner
          scheduling.k8s.io/v1 PriorityClass | value: <1/2> | .value
          Gadget | spec: {fixed: <a/b>} | .spec.fixed
          Gadget | spec: {worded: <a/b>} | .spec.worded
          Gadget | spec: {grows: <2/1>} | .spec.grows
          """)
  void aChangeThatTheStoredValueForbidsThrowsImmutableFieldException(
      String kind, String beforeAndAfter, String path) {
    String choice = "<(.*?)/(.*?)>";
    hygiene.apply(object(kind, beforeAndAfter.replaceAll(choice, "$1")));
    var edited = object(kind, beforeAndAfter.replaceAll(choice, "$2"));

    assertRefused(ImmutableFieldException.class, path, 1, () -> hygiene.apply(edited));
  }

  @Test
  void aBoundClaimCannotShrink() {
    String claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}";
    var large = hygiene.apply(object("v1 PersistentVolumeClaim", claim.formatted("2Gi")));
    patchStatusAs("binder", large.resource(), "{phase: Bound, capacity: {storage: 2Gi}}");
    var small = object("v1 PersistentVolumeClaim", claim.formatted("1Gi"));

    assertThat(
            assertRefused(
                ImmutableFieldException.class,
                ".spec.resources.requests.storage",
                1,
                () -> hygiene.apply(small)))
        .hasMessageContaining("can not be less than");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          v1 Pod | spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]} | .spec.containers[name=a].env | duplicate entries for key [name="A"]
          v1 Service | spec: {ports: [{name: a, port: 80}, {name: b, port: 80}]} | .spec.ports | Remove one of the two
          Gadget | spec: {tags: [a, a]} | .spec.tags | Remove one of the two
          Gadget | spec: {tags: a} | .spec.tags | expected list
          v1 ConfigMap | data: {a: x, a.b: 1} | .data["a.b"] | expected string
          v1 ConfigMap | data: {a b: c} | .data["a b"] | a valid config key
          v1 Pod | spec: {containers: [{name: A_, image: a}]} | .spec.containers[0].name | RFC 1123
          v1 Pod | spec: {containers: [{name: a}]} | .spec.containers[0].image | Required value
          v1 Pod | spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1K}}}]} | .spec.containers[0].resources.limits.cpu | is no quantity
          Gadget | spec: {immutable: 11} | .spec.immutable | less than or equal to 10
          Gadget | spec: {color: is immutable} | .spec.color | supported values
          Gadget | spec: {text: bad} | .spec | failed rule
          """)
  void anInvalidObjectThrowsInvalidObjectExceptionWithTheFieldsPath(
      String kind, String content, String path, String words) {
    assertThat(assertInvalid(path, () -> hygiene.apply(object(kind, content))))
        .hasMessageContainingAll(namespace + "/" + namespace, words);
  }

  @Test
  void ifTheServerNamesNoFieldTheErrorNamesTheChangedOne() {
    var lease = object("coordination.k8s.io/v1 Lease", "spec: {renewTime: soon}");
    assertInvalid(".", () -> hygiene.apply(lease));

    hygiene.apply(object("coordination.k8s.io/v1 Lease", "spec: {holderIdentity: a}"));
    lease.setAdditionalProperty("spec", Map.of("holderIdentity", "a", "renewTime", "soon"));
    assertInvalid(".spec.renewTime", () -> hygiene.apply(lease));
  }

  @Test
  void anInvalidNameKeepsTheServersCodeAndStatus() {
    var desired = a.config("{}");
    desired.getMetadata().setName("Upper_Case");

    var refusal = assertInvalid(".metadata.name", () -> hygiene.apply(desired));

    assertThat(refusal.getCode()).isEqualTo(422);
    assertThat(refusal.getStatus().getDetails().getCauses())
        .extracting(StatusCause::getField)
        .containsOnly("metadata.name");
  }

  @Test
  void invalidMetadataStatusAndUpdatesAllThrowInvalidObjectException() {
    var live = hygiene.apply(object("Gadget", "spec: {}")).resource();

    assertInvalid(".metadata.labels", () -> hygiene.addLabels(live, Map.of("a", "b c")));
    assertInvalid(
        ".metadata.annotations",
        () -> hygiene.addAnnotations(live, Map.of("a", "b".repeat(300_000))));
    assertInvalid(".metadata.finalizers", () -> hygiene.addFinalizer(live, "example.com/a b"));
    assertInvalid(".status.immutable", () -> hygiene.applyStatus(live, Map.of("immutable", 11)));
    assertInvalid(".status.text", () -> hygiene.applyStatus(live, Map.of("text", 1)));

    var stored = hygiene.apply(a.deployment()).resource();
    assertInvalid(
        ".spec.template.spec.containers[name=app].env",
        () -> restarted().apply(a.deployment("env: [{name: A}, {name: A}]"), stored));
  }

  @ParameterizedTest
  @CsvSource({"1700000, 1", "2200000, 1", "4000000, 0"})
  void anOversizedObjectThrowsAnErrorThatNamesTheOversizedField(int size, int writes) {
    var gadget = object("Gadget", "spec: {}");
    gadget.setAdditionalProperty("spec", Map.of("text", "x".repeat(size), "color", "red"));
    var config = new ConfigMapBuilder(a.config("{a: b}")).addToData("c", "x".repeat(size)).build();

    assertThat(
            assertRefused(
                InvalidObjectException.class, ".spec.text", writes, () -> hygiene.apply(gadget)))
        .hasMessageContaining("too large");
    assertThat(
            assertRefused(
                InvalidObjectException.class, ".data.c", writes, () -> hygiene.apply(config)))
        .hasMessageContaining("too large");
  }

  @Test
  void aStoredValueWhoseTypeTheCrdChangedThrowsAnErrorThatSaysToFixIt() {
    String api = "retyped.example.com/v1";
    String schema = "{type: object, properties: {size: {type: %s}}}";
    PLANE.installCrd(Fixtures.gadgetCrd(api, schema.formatted("string"), "{type: object}"));
    var stored = hygiene.apply(a.gadget(api, "{size: PLANTED}")).resource();
    PLANE.installCrd(Fixtures.gadgetCrd(api, schema.formatted("integer"), "{type: object}"));
    var typed = a.of(Gadget.class, "{metadata: {name: one}, spec: {size: 1}}");

    assertThat(assertInvalid(".spec.size", () -> hygiene.apply(a.gadget(api, "{size: 1}"))))
        .hasMessageContaining("Mend the stored value");
    assertThat(
            assertRefused(
                InvalidObjectException.class, ".spec.size", 0, () -> hygiene.apply(typed)))
        .hasMessageContaining("Mend the stored value")
        .hasMessageNotContaining("PLANTED")
        .hasNoCause();

    patchAs("kubectl-patch", stored, "spec: {size: 2}");
    assertThat(hygiene.apply(typed).resource().getSpec().size()).isEqualTo(1);
  }

  @Test
  void anErrorCausedByAnotherManagersFieldSuggestsTheExclusiveOption() {
    var withVolume = a.deployment();
    withVolume
        .getSpec()
        .getTemplate()
        .getSpec()
        .getVolumes()
        .add(new VolumeBuilder().withName("data").build());
    patchAs(
        "kubectl-edit",
        hygiene.apply(withVolume).resource(),
        "spec: {template: {spec: {containers: [{name: app, volumeMounts: [{name: data, mountPath: /a}]}]}}}");

    assertThatThrownBy(() -> hygiene.apply(a.deployment()))
        .isInstanceOf(InvalidObjectException.class)
        .hasMessageContainingAll("volumeMounts[0].name", "kubectl-edit", "exclusive");
    assertThat(
            assertInvalid(".spec.replicas", () -> hygiene.apply(Fixtures.scaled(withVolume, -1))))
        .hasMessageNotContaining("exclusive");
  }

  @Test
  void aMaskedValueAppearsInNeitherTheErrorMessageNorItsStatus() {
    Hygiene masking = operator().mask(".spec.tags").mask(".spec.color").build();
    Map.of(
            "spec: {tags: [PLANTED, PLANTED]}", ".spec.tags",
            "spec: {tags: \"a\\n  .PLANTED: expected list\"}", ".spec.tags",
            "spec: {color: PLANTED}", ".spec.color")
        .forEach(
            (content, path) -> {
              var refusal = assertInvalid(path, () -> masking.apply(object("Gadget", content)));

              assertThat(refusal).hasNoCause().hasNoSuppressedExceptions();
              assertThat(refusal + " " + refusal.getStatus()).doesNotContain("PLANTED");
              assertThat(refusal.getStatus().getCode()).isEqualTo(refusal.getCode());
            });
  }

  @Test
  void anErrorThatARetryMayFixStaysAPlainClientException() {
    String service = "spec: {type: NodePort, ports: [{port: 80, nodePort: 30017}]}";
    hygiene.apply(object("v1 Service", service));
    var second = object("v1 Service", service);
    second.getMetadata().setName("second");

    assertThatThrownBy(() -> hygiene.apply(second))
        .isExactlyInstanceOf(KubernetesClientException.class)
        .hasMessageContaining("already allocated");
    assertThatThrownBy(() -> hygiene.apply(new Fixtures("missing").config("{}")))
        .isExactlyInstanceOf(KubernetesClientException.class);
  }

  @Test
  void aWebhookDenialStaysAPlainClientException() throws Exception {
    try (var unused = Webhook.refusing(admin, namespace)) {
      assertThatThrownBy(() -> hygiene.apply(a.deployment()))
          .isExactlyInstanceOf(KubernetesClientException.class)
          .hasMessageContaining("denied the request");
    }
  }
}
