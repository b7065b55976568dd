package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.table.Judge.Desired;
import dev.hygiene.fabric8.table.Judge.Effect;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Without a receipt, drift agrees with the server on every stable kind: for the specimen as it is,
 * and with a field removed, zeroed or spelled out.
 *
 * <p>By default a fixed quarter of the edits is tried. With {@code -Dhygiene.sweep=full} all are.
 */
class EveryKindDriftTest {
  private static final boolean FULL = "full".equals(System.getProperty("hygiene.sweep"));
  private static final Pattern NOT_EDITED =
      Pattern.compile(
          "\\.(apiVersion|kind|status|metadata(\\.(?!labels|annotations|finalizers|owner).*)?)");

  // Private, since the specimens include webhooks and an API service that nothing serves.
  private final ControlPlane plane = ControlPlane.start();
  private final Judge judge = new Judge(plane);
  private final Set<String> seen = new HashSet<>();
  private final List<String> faults = new ArrayList<>();
  private final List<String> falseAlarms = new ArrayList<>();
  private final Map<Effect, Integer> verdicts = new EnumMap<>(Effect.class);
  private int names;

  /** The same edit of the same type's field has the same key, wherever it occurs. */
  private record Edit(String key, String description, Specimen result) {}

  @AfterEach
  void stop() {
    judge.close();
    plane.close();
  }

  @Test
  void nothingIsMissedAndFalseAlarmsAreRare() {
    Specimen.all(plane.newNamespace()).stream()
        .filter(specimen -> specimen.update() == null)
        .filter(specimen -> specimen.sinceMinor() <= judge.server().minor())
        // The server adds the requester to this one's atomic spec, and ignores every change to it.
        .filter(specimen -> specimen.kind() != CertificateSigningRequest.class)
        .forEach(this::sweep);

    assertThat(faults).isEmpty();
    assertThat(verdicts.get(Effect.VALUES)).as("real changes tried").isGreaterThan(100);
    // What remains needs the server: fields behind a closed feature gate, and assigned values.
    int quiet = verdicts.get(Effect.NOTHING) + verdicts.get(Effect.OWNERSHIP);
    assertThat(falseAlarms).hasSizeLessThanOrEqualTo(quiet / 20);
  }

  private void sweep(Specimen specimen) {
    Map<String, Object> manifest = Trees.copyMap(specimen.manifest());
    Trees.open(manifest, "metadata").replace("name", "specimen", "specimen-" + names++);
    Specimen written = specimen.with(manifest);
    // The second apply undoes what admission does only on creation, such as tainting a Node.
    store(written);
    Map<String, Object> stored = store(written);
    for (boolean typed : List.of(false, true)) {
      judge(judge.desired(written, typed), stored, specimen + (typed ? ", typed" : ""), faults);
    }
    judge.assertConverges(judge.start(), judge.desired(written, false), null);
    tryEdits(written, true);
    // Owning every default is where an operator stands after taking over from one that created.
    tryEdits(written.with("with its defaults", Judge.values(stored)), false);
    judge.server().delete(written);
  }

  private void tryEdits(Specimen base, boolean addFields) {
    Map<String, Object> stored = store(base);
    for (Edit edit : editsOf(base, addFields)) {
      if (seen.add(edit.key()) && (FULL || edit.key().hashCode() % 4 == 0)) {
        judge(judge.desired(edit.result(), false), stored, edit.description(), falseAlarms);
      }
    }
  }

  private void judge(
      Desired desired, Map<String, Object> stored, String description, List<String> alarms) {
    Effect effect = judge.effect(desired, stored);
    verdicts.merge(effect, 1, Integer::sum);
    if (effect != Effect.REFUSAL) {
      Drift drift = judge.start().drift(desired.object(), judge.live(desired, stored));
      if (effect == Effect.VALUES && drift.isEmpty()) {
        faults.add("missed: " + description);
      } else if (effect == Effect.NOTHING && !drift.isEmpty()) {
        alarms.add("false alarm: " + description + ": " + drift);
      }
    }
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
              .forEach(
                  (how, value) ->
                      edits.add(
                          new Edit(
                              site.model().name() + "." + field + " " + how,
                              specimen + " " + site.describe(field) + " " + how,
                              specimen.with(site.with(specimen.manifest(), field, value)))));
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
      values.put("added as zero", model.zero(field));
      values.computeIfAbsent("added as its default", how -> Proof.defaultOf(model, field, object));
    }
    return values;
  }
}
