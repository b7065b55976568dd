package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.hygiene.core.internal.schema.BuiltInTable;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.DefaultRule;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Table;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

/** Checks every row of zeros.tsv and defaults.tsv against a real API server. */
class BuiltInTableTest {
  private static final BuiltInTable TABLE = BuiltInTable.of(Table.CURRENT);

  /**
   * The fields that the server adds to a specimen and that have no row, each with the reason why it
   * cannot have one.
   */
  private static final Map<String, String> UNEXPLAINED = new TreeMap<>();

  static {
    unexplained("assigned", "ServiceSpec", "clusterIP clusterIPs ipFamilies ipFamilyPolicy");
    unexplained("assigned", "ServicePort", "nodePort");
    unexplained("the requester", "certificates.v1.CertificateSigningRequestSpec", "username uid");
    unexplained("the requester", "certificates.v1.CertificateSigningRequestSpec", "groups");
    unexplained("in a Pod only", "PodSpec", "enableServiceLinks");
    unexplained("admission, in a Pod only", "PodSpec", "priority preemptionPolicy tolerations");
    unexplained("admission", "NodeSpec", "taints");
    unexplained("admission protects volumes", "ObjectMeta", "finalizers");
    unexplained("from a template, or from a Namespace's name", "ObjectMeta", "labels");
    unexplained("a DaemonSet counts its templates", "ObjectMeta", "annotations");
    unexplained("a Job labels its template", "PodTemplateSpec", "metadata");
    unexplained("not in a CronJob", "batch.v1.JobSpec", "backoffLimit completionMode completions");
    unexplained("not in a CronJob", "batch.v1.JobSpec", "manualSelector parallelism selector");
    unexplained("not in a CronJob", "batch.v1.JobSpec", "podReplacementPolicy suspend");
    unexplained(
        "made from the kind",
        "apiextensions.v1.CustomResourceDefinitionNames",
        "singular listKind");
  }

  /** Lists and maps that the server forbids even when empty, so there is nothing to compare. */
  private static final Set<String> FORBIDDEN =
      Set.of(
          "EphemeralContainer.ports",
          "EphemeralContainer.resizePolicy",
          "apiextensions.v1.JSONSchemaProps.dependencies");

  /**
   * Lists and maps that fabric8 8 has, but that the Kubernetes version of the tables does not have
   * yet.
   */
  private static final Set<String> NEWER =
      Set.of(
          "PodSpec.evictionResponders",
          "VolumeMount.bindMountOptions",
          "resource.v1.Device.nodeAllocatableResources",
          "resource.v1.DeviceAttribute.bools",
          "resource.v1.DeviceAttribute.ints",
          "resource.v1.DeviceAttribute.strings",
          "resource.v1.DeviceAttribute.versions",
          "resource.v1.DeviceSubRequest.derivedAttributes",
          "resource.v1.ExactDeviceRequest.derivedAttributes",
          "resource.v1.ResourceSliceSpec.skipNodeOperations");

  private static Server server;
  private static String namespace;
  private static List<Specimen> specimens;
  private static Proof proof;

  @BeforeAll
  static void connect() {
    ControlPlane plane = ControlPlane.shared();
    server = new Server(plane.client());
    namespace = plane.newNamespace();
    specimens = Specimen.all(namespace);
    proof = new Proof(server, specimens);
    // Ephemeral containers can only be added to a Pod that exists.
    Specimen pod = specimens.stream().filter(s -> s.kind() == Pod.class).findFirst().orElseThrow();
    Map<String, Object> debugged = Trees.copyMap(pod.manifest());
    Trees.open(debugged, "metadata").put("name", "debugged");
    server.create(pod.with("to debug", debugged), "").object();
  }

  @TestFactory
  Stream<DynamicTest> eachSpecimenIsStoredInFullFromItsDeclaredVersionOn() {
    return each(
        specimens,
        specimen -> {
          List<String> losses = proof.droppedFields(specimen);
          assertThat(losses.isEmpty())
              .as("stored whole on 1.%d; losses: %s", server.minor(), losses)
              .isEqualTo(specimen.sinceMinor() <= server.minor());
        });
  }

  @Test
  void everyStableKindThatCanBeAppliedHasASpecimen() {
    KubernetesClient client = ControlPlane.shared().client();
    Stream<String> groupVersions =
        client.getApiGroups().getGroups().stream()
            .filter(group -> group.getName().matches("\\w+|.*\\.k8s\\.io"))
            .flatMap(group -> group.getVersions().stream())
            .filter(version -> version.getVersion().matches("v\\d+"))
            .map(version -> version.getGroupVersion());
    List<String> kinds =
        Stream.concat(Stream.of("v1"), groupVersions)
            .flatMap(
                apiVersion ->
                    client.getApiResources(apiVersion).getResources().stream()
                        .filter(r -> r.getVerbs().contains("patch") && !r.getName().contains("/"))
                        .map(r -> apiVersion + " " + r.getKind()))
            .toList();

    assertThat(kinds).contains("v1 Pod", "autoscaling/v2 HorizontalPodAutoscaler");
    assertThat(specimens)
        .map(s -> s.manifest().get("apiVersion") + " " + s.manifest().get("kind"))
        .containsAll(kinds);
  }

  @TestFactory
  Stream<DynamicTest> eachRowOfZerosHoldsOnTheServer() {
    Map<String, BiConsumer<Model, String>> proofs =
        Map.of(
            "plain", proof::zeroIsAbsence,
            "keepsEmpty", proof::zeroIsNotAbsence,
            "milli", proof::roundsToMilli,
            "bytes", proof::skipsLineBreaks);
    return rows("zeros.tsv").stream()
        .flatMap(
            row ->
                Stream.of(row.get(2).split(" ", -1))
                    .map(
                        field ->
                            test(
                                row.get(0) + "." + field + " is " + row.get(1),
                                () ->
                                    proofs
                                        .get(row.get(1))
                                        .accept(Model.named(row.get(0)), field))));
  }

  @TestFactory
  Stream<DynamicTest> anEmptyListOrMapEqualsAMissingOneUnlessListedAsKeepsEmpty() {
    return proof.models().stream()
        .flatMap(
            model ->
                model.fields().keySet().stream()
                    .filter(model::isCollection)
                    .filter(field -> !TABLE.has(model.name(), field, "keepsEmpty"))
                    .map(
                        field -> test(model.name() + "." + field, () -> proveEmpty(model, field))));
  }

  @TestFactory
  Stream<DynamicTest> defaultsAreFilledInUnderEachCondition() {
    return rows("defaults.tsv").stream()
        .map(row -> row.subList(0, 2))
        .distinct()
        .flatMap(
            key -> {
              List<DefaultRule> rules = TABLE.defaults(key.get(0), key.get(1));
              return rules.stream()
                  .map(
                      rule ->
                          test(
                              String.join(".", key) + " row " + (rules.indexOf(rule) + 1),
                              () ->
                                  proof.fillsIn(Model.named(key.get(0)), key.get(1), rules, rule)));
            });
  }

  @TestFactory
  Stream<DynamicTest> defaultsHoldWhereverTheirTypeOccurs() {
    return each(
        Stream.concat(specimens.stream(), everyPodSpecInEveryWorkload()).toList(),
        specimen -> assertThat(proof.wrongDefaults(specimen)).isEmpty());
  }

  @Test
  void pullPolicyIsNeverPredictedWrongly() {
    String digest = "@sha256:" + "0f".repeat(32);
    List<Object> containers = new ArrayList<>();
    for (String registry : List.of("", "a/", "a.example/b/", "a:5000/", "A.example/", "[::1]:1/")) {
      for (String name :
          List.of(
              "a", "a.b_c__d--e", "latest", "A", "a-", "${A}", "0f".repeat(32), "a".repeat(250))) {
        for (String tag : List.of("", ":latest", ":1", ":latest-1", ":Latest", ":", ":5000")) {
          for (String suffix : List.of("", digest, "@sha256:0f", "@latest")) {
            containers.add(
                Map.of("name", "c" + containers.size(), "image", registry + name + tag + suffix));
          }
        }
      }
    }
    Specimen template = specimens.get(0);
    Map<String, Object> manifest = Trees.copyMap(template.manifest());
    Trees.open(manifest, "template", "spec").put("containers", containers);

    assertThat(proof.wrongDefaults(template.with("of many images", manifest))).isEmpty();
  }

  @Test
  void everyFieldThatTheServerAddsHasARowOrAListedReason() {
    Map<String, String> added = new TreeMap<>();
    for (Specimen specimen : specimens) {
      if (specimen.sinceMinor() <= server.minor()) {
        added.putAll(additionsTo(specimen));
      }
    }
    Set<String> seen = Set.copyOf(added.keySet());
    added.keySet().removeAll(UNEXPLAINED.keySet());

    assertThat(added).isEmpty();
    if (server.minor() == Proof.TABLE_MINOR) {
      assertThat(seen).as("exceptions that are still needed").containsAll(UNEXPLAINED.keySet());
    }
  }

  @Test
  void theChecksFailForRowsThatAreWrong() {
    Model probe = Model.named("Probe");
    DefaultRule wrong = DefaultRule.always(11L);

    assertCheckFails(
        () -> proof.zeroIsAbsence(Model.named("SecurityContext"), "runAsUser"), "zero");
    assertCheckFails(
        () -> proof.zeroIsAbsence(Model.named("apps.DeploymentSpec"), "replicas"), "zero");
    assertCheckFails(
        () -> proof.zeroIsAbsence(Model.named("PodAffinityTerm"), "labelSelector"), "zero");
    assertCheckFails(() -> proof.zeroIsNotAbsence(Model.named("Container"), "args"), "zero");
    assertCheckFails(() -> proof.emptyIsForbidden(Model.named("Container"), "args"), "refusal");
    assertCheckFails(
        () -> proof.fillsIn(probe, "periodSeconds", List.of(wrong), wrong), "filled in");
    assertCheckFails(
        () -> proof.roundsToMilli(Model.named("node.v1.Overhead"), "podFixed"), "0.0991");
    assertCheckFails(() -> proof.skipsLineBreaks(Model.named("ConfigMap"), "data"), "key");
  }

  @Test
  void theChecksFailForRowsThatNoSpecimenCanTest() {
    assertCheckFails(() -> proof.zeroIsAbsence(Model.named("Probe"), "period"), "fields of Probe");
    assertCheckFails(() -> proof.zeroIsAbsence(Model.named("PodStatus"), "phase"), "specimens of");
    assertCheckFails(
        () -> proof.emptyIsAbsence(Model.named("EphemeralContainer"), "ports"), "against absent");
    assertCheckFails(() -> Model.named("Prob"), "no model");
  }

  private static void proveEmpty(Model model, String field) {
    String name = model.name() + "." + field;
    assumeFalse(
        NEWER.contains(name) && proof.isUnknown(model, field),
        () -> "Kubernetes 1." + server.minor() + " lacks " + name);
    if (FORBIDDEN.contains(name)) {
      proof.emptyIsForbidden(model, field);
    } else {
      proof.emptyIsAbsence(model, field);
    }
  }

  /**
   * The fields that the server adds to the specimen and that the tables do not explain, each with
   * an example.
   */
  private static Map<String, String> additionsTo(Specimen specimen) {
    Map<String, Object> stored = proof.stored(specimen);
    Canonical canonical = new Canonical(Stamps.in(stored, MetadataFilter.gitOps()));
    Map<String, String> added = new TreeMap<>();
    for (Site site : specimen.sites()) {
      Shape shape = ModelShapes.current().of(site.model().type());
      Map<String, Object> sent = site.in(specimen.manifest());
      Map<String, Object> kept = site.in(stored);
      kept.forEach(
          (field, value) -> {
            boolean longer = Trees.list(value).size() > Trees.list(sent.get(field)).size();
            if ((longer || !sent.containsKey(field))
                && canonical.field(Path.of(field), value, kept, shape) != null) {
              added.put(site.model().name() + "." + field, value + " in " + specimen);
            }
          });
    }
    return added;
  }

  // Each API group has its own generated code for a pod spec's defaults, so each kind is checked.
  private static Stream<Specimen> everyPodSpecInEveryWorkload() {
    Map<Class<?>, Specimen> workloads = new LinkedHashMap<>();
    specimens.stream()
        .filter(specimen -> podSpecOf(specimen).isPresent())
        .forEach(specimen -> workloads.putIfAbsent(specimen.kind(), specimen));
    List<Specimen> templates = Specimen.read("pod-specs", namespace);
    return workloads.values().stream()
        .flatMap(workload -> templates.stream().map(template -> withPodSpecOf(template, workload)));
  }

  private static Specimen withPodSpecOf(Specimen template, Specimen workload) {
    Map<String, Object> manifest = Trees.copyMap(workload.manifest());
    Map<String, Object> spec = podSpecOf(workload).orElseThrow().in(manifest);
    spec.keySet().retainAll(Set.of("restartPolicy"));
    spec.putAll(podSpecOf(template).orElseThrow().in(template.manifest()));
    return workload.with("around " + template, manifest);
  }

  private static Optional<Site> podSpecOf(Specimen specimen) {
    return specimen.sites().stream().filter(s -> s.model().type() == PodSpec.class).findFirst();
  }

  private static void unexplained(String reason, String type, String fields) {
    Stream.of(fields.split(" ", -1)).forEach(field -> UNEXPLAINED.put(type + "." + field, reason));
  }

  private static List<List<String>> rows(String file) {
    return Table.rows(BuiltInTable.class, file, Table.CURRENT);
  }

  private static Stream<DynamicTest> each(List<Specimen> all, Consumer<Specimen> check) {
    return all.stream().map(specimen -> test(specimen.name(), () -> check.accept(specimen)));
  }

  // Surefire reports a dynamic test by its number, so the failure has to name it.
  private static DynamicTest test(String name, Executable check) {
    return dynamicTest(
        name,
        () -> {
          try {
            check.execute();
          } catch (AssertionError e) {
            throw new AssertionError(name + ": " + e.getMessage(), e);
          }
        });
  }

  private static void assertCheckFails(ThrowingCallable claim, String message) {
    assertThatThrownBy(claim).isInstanceOf(AssertionError.class).hasMessageContaining(message);
  }
}
