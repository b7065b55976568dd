package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.table.Judge.Desired;
import dev.hygiene.fabric8.table.Judge.Effect;
import dev.hygiene.test.ControlPlane;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Checks that {@code drift}, without a receipt, agrees with the server for every stable kind. Each
 * specimen is tried unchanged, and with each field removed, set to zero or set to its default.
 *
 * <p>A type such as Container occurs in many specimens. An edit to one of its fields is tried where
 * it first occurs and, until the server accepts it, once more in each further kind.
 */
class EveryKindDriftTest {
  /** The fields that identify the object, and those that only the server writes. */
  private static final Pattern NOT_EDITED =
      Pattern.compile(
          "\\.(apiVersion|kind|status|metadata(\\.(?!labels|annotations|finalizers|owner).*)?)");

  private static final String ADDED_AS_ZERO = "added as zero";

  /** The specimens that this test cannot edit, each with the reason. */
  private static final Map<String, String> SKIPPED_SPECIMENS =
      Map.of(
          "v1 Pod (ephemeral containers)",
          "Only a subresource takes them.",
          "flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration (exempt)",
          "Only the server's own object may be exempt.",
          "certificates.k8s.io/v1 CertificateSigningRequest",
          "The server adds the requester to its atomic spec, and ignores every change to it.");

  /** The edits that drift reports though they change nothing, since only the server can know. */
  private static final Set<String> FALSE_ALARMS =
      Set.of(
          // The server drops a field whose feature gate is closed.
          "VolumeProjection.clusterTrustBundle added as zero",
          "VolumeProjection.podCertificate added as zero",
          "resource.v1.Device.allNodes added as zero",
          "resource.v1.Device.allowMultipleAllocations added as zero",
          "resource.v1.Device.bindsToNode added as zero",
          "resource.v1.Device.nodeName added as zero",
          "resource.v1.Device.nodeSelector added as zero",
          "resource.v1.DeviceCapacity.requestPolicy added as zero",
          "resource.v1.DeviceSubRequest.capacity added as zero",
          "resource.v1.ExactDeviceRequest.capacity added as zero",
          // It derives the value again from another field.
          "PodSpec.serviceAccountName zeroed",
          "apiextensions.v1.CustomResourceDefinitionNames.listKind zeroed",
          "apiextensions.v1.CustomResourceDefinitionNames.singular zeroed");

  // A server of its own, since the specimens include webhooks and an API service with no backend.
  private final ControlPlane plane = ControlPlane.start();
  private final Judge judge = new Judge(plane);
  private final Set<String> tried = new HashSet<>();
  private final Set<String> accepted = new HashSet<>();
  private final List<String> faults = new ArrayList<>();
  private final Map<String, String> falseAlarms = new TreeMap<>();
  private final Map<Effect, Integer> verdicts = new EnumMap<>(Effect.class);
  private int names;

  /** Sets a field of one object in a specimen, or removes it if the value is null. */
  private record Edit(Site site, String field, String how, @Nullable Object value) {
    /** The same edit of the same type's field has the same key, wherever it occurs. */
    String key() {
      return site.model().name() + "." + field + " " + how;
    }
  }

  @AfterEach
  void stop() {
    judge.close();
    plane.close();
  }

  @TestFactory
  Stream<DynamicTest> driftMissesNoChangeAndReportsOnlyTheListedFalseAlarms() {
    List<Specimen> specimens = Specimen.all(plane.newNamespace());
    assertThat(specimens).map(Specimen::name).containsAll(SKIPPED_SPECIMENS.keySet());
    return Stream.concat(
        specimens.stream()
            .filter(specimen -> !SKIPPED_SPECIMENS.containsKey(specimen.name()))
            .map(specimen -> dynamicTest(specimen.name(), () -> checkAllEdits(specimen))),
        Stream.of(dynamicTest("all specimens together", this::assertTotals)));
  }

  private void assertTotals() {
    assertThat(verdicts.get(Effect.VALUES)).as("real changes tried").isGreaterThan(500);
    if (judge.server().minor() == Proof.TABLE_MINOR) {
      assertThat(falseAlarms).containsOnlyKeys(FALSE_ALARMS);
    } else {
      // Another version has other feature gates.
      int quiet = verdicts.get(Effect.NOTHING) + verdicts.get(Effect.OWNERSHIP);
      assertThat(falseAlarms).hasSizeLessThanOrEqualTo(quiet / 20);
    }
  }

  private void checkAllEdits(Specimen specimen) {
    assumeTrue(
        specimen.sinceMinor() <= judge.server().minor(),
        () -> specimen + " needs Kubernetes 1." + specimen.sinceMinor());
    faults.clear();
    Map<String, Object> manifest = Trees.copyMap(specimen.manifest());
    Trees.open(manifest, "metadata").replace("name", "specimen", "specimen-" + names++);
    Specimen written = specimen.with(manifest);
    // The second apply undoes what admission does only on creation, such as tainting a Node.
    store(written);
    Map<String, Object> stored = store(written);
    for (boolean typed : List.of(false, true)) {
      Desired desired = judge.desired(written, typed);
      Effect effect = judge.effect(desired, stored);
      Drift drift = drift(desired, stored);
      if (effect == Effect.REFUSAL || drift.isEmpty() != (effect == Effect.NOTHING)) {
        faults.add(
            "unedited%s: %s, against %s".formatted(typed ? " and typed" : "", effect, drift));
      }
    }
    judge.assertConverges(judge.start(), judge.desired(written, false), null);
    tryEdits(written, true);
    // An operator owns every default after taking over from a manager that used create, not apply.
    tryEdits(written.with("with its defaults", Judge.values(stored)), false);
    judge.server().delete(written);

    assertThat(faults).as(specimen.name()).isEmpty();
  }

  private void tryEdits(Specimen base, boolean addFields) {
    Map<String, Object> stored = store(base);
    for (Edit edit : editsOf(base, addFields)) {
      if (!accepted.contains(edit.key()) && tried.add(edit.key() + " in " + base.kind())) {
        tryEdit(edit, base, stored);
      }
    }
  }

  private void tryEdit(Edit edit, Specimen base, Map<String, Object> stored) {
    Specimen edited = base.with(edit.site().with(base.manifest(), edit.field(), edit.value()));
    Desired desired = judge.desired(edited, false);
    Effect effect = judge.effect(desired, stored);
    verdicts.merge(effect, 1, Integer::sum);
    if (effect != Effect.REFUSAL) {
      accepted.add(edit.key());
    }

    Drift drift = drift(desired, stored);
    String description = base + " " + edit.site().describe(edit.field()) + " " + edit.how();
    if (drift.isEmpty() && mustBeSent(edit, effect)) {
      faults.add("missed " + effect + ": " + description);
    } else if (!drift.isEmpty() && effect == Effect.NOTHING) {
      falseAlarms.put(edit.key(), description + ": " + drift);
    }
  }

  private static boolean mustBeSent(Edit edit, Effect effect) {
    return switch (effect) {
      case NOTHING -> false;
      case VALUES -> true;
      // An apply that the server would refuse must be sent, or the author never sees the mistake.
      // The exception is an added zero, which may be equivalent to leaving the field out.
      case OWNERSHIP, REFUSAL -> !edit.how().equals(ADDED_AS_ZERO);
    };
  }

  private Drift drift(Desired desired, Map<String, Object> stored) {
    return judge.start().drift(desired.object(), judge.live(desired, stored));
  }

  private Map<String, Object> store(Specimen specimen) {
    return judge.server().apply(specimen, Judge.MANAGER, false).object();
  }

  private static List<Edit> editsOf(Specimen specimen, boolean addFields) {
    List<Edit> edits = new ArrayList<>();
    for (Site site : specimen.sites()) {
      for (String field : site.model().fields().keySet()) {
        if (!NOT_EDITED.matcher(site.describe(field)).matches()) {
          valuesFor(site.model(), field, site.in(specimen.manifest()), addFields)
              .forEach((how, value) -> edits.add(new Edit(site, field, how, value)));
        }
      }
    }
    return edits;
  }

  private static Map<String, @Nullable Object> valuesFor(
      Model model, String field, Map<String, Object> object, boolean addFields) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    if (object.containsKey(field)) {
      values.put("removed", null);
      values.put("zeroed", model.zero(field));
    } else if (addFields) {
      values.put(ADDED_AS_ZERO, model.zero(field));
      values.computeIfAbsent("added as its default", how -> Proof.defaultOf(model, field, object));
    }
    return values;
  }
}
