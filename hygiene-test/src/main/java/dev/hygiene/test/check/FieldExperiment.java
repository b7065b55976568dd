package dev.hygiene.test.check;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.test.Activity;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.check.ClusterState.Delta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Changes one field of the user's object, removes it if possible, and restores it, to check that
 * the children follow each time.
 *
 * <p>Three states are compared: before the change, after it, and after undoing it. A difference
 * counts as left over only if the change caused it and undoing did not touch it, or if it still
 * contains the value that was tried. That ignores timestamps and counters, which differ every time.
 *
 * <p>For example, setting {@code spec.expose} to true creates a Service. If the Service still
 * exists after the original manifest is applied again, that is a finding.
 */
final class FieldExperiment {
  /** How many values of an enum or boolean are tried. */
  private static final int MAX_ENUM_VALUES = 5;

  /**
   * For other fields, a second value is tried if the first changed no child, because the first may
   * be the operator's own default.
   */
  private static final int MAX_OTHER_VALUES = 2;

  private final CheckContext context;
  private final Scenario scenario;
  private final Map<String, Object> original;
  private final SchemaField field;
  private final ClusterState originalState;
  private final Set<String> written = new TreeSet<>();
  private final Set<String> rolled = new TreeSet<>();
  private final Set<String> deleted = new TreeSet<>();
  private boolean restoredOriginal = true;

  FieldExperiment(
      CheckContext context, Scenario scenario, Map<String, Object> original, SchemaField field) {
    this.context = context;
    this.scenario = scenario;
    this.original = original;
    this.field = field;
    this.originalState = context.state(scenario);
  }

  /**
   * Runs the experiment, and returns the field's line of the restart map.
   *
   * @param rolledByOldVersion what each value rolled under an older version
   */
  String run(Map<Object, Set<String>> rolledByOldVersion) {
    boolean enumerated = SampleValues.isEnumerated(field.schema());
    int tried = 0;
    for (Object value : field.otherValues()) {
      Optional<AppliedEdit> change = apply(field.setTo(value));
      if (change.isPresent()) {
        Set<String> expected = rolledByOldVersion.getOrDefault(value, Set.of());
        AppliedEdit compared =
            change.get().comparedWithOldVersion("a change of " + field.path(), expected);
        undo(recordEffects(compared), value, tried++ == 0 && field.isRemovable());
        if (!restoredOriginal
            || tried == maxValuesOf(field)
            || (!enumerated && change.get().changedAChild())) {
          break;
        }
      }
    }
    if (tried == 0) {
      Optional<AppliedEdit> removal =
          field.isRemovable() ? apply(field.removed()) : Optional.empty();
      if (removal.isEmpty()) {
        return "not changed, as the server took no other value";
      }
      undo(recordEffects(removal.get()), "", false);
    }
    written.removeAll(deleted);
    return "wrote "
        + joinOrNothing(written)
        + (rolled.isEmpty() && !deleted.isEmpty() ? "" : "; rolled " + joinOrNothing(rolled))
        + (deleted.isEmpty() ? "" : "; deleted " + joinOrNothing(deleted));
  }

  static int maxValuesOf(SchemaField field) {
    return SampleValues.isEnumerated(field.schema()) ? MAX_ENUM_VALUES : MAX_OTHER_VALUES;
  }

  /**
   * Whether the original state was restored, so that the next experiment can use the same scenario.
   */
  boolean restoredOriginal() {
    return restoredOriginal;
  }

  private void undo(AppliedEdit change, Object value, boolean alsoRemove) {
    Optional<AppliedEdit> removal = alsoRemove ? apply(field.removed()) : Optional.empty();
    Optional<AppliedEdit> restored = apply(original);
    if (restored.isEmpty()) {
      // The CRD allows the change in one direction only.
      restoredOriginal = false;
      return;
    }
    checkRestored(change.before(), change.after(), value, restored.get());
    if (restoredOriginal
        && removal.isPresent()
        && !leftOver(change.before(), change.after(), value, removal.get().after()).isEmpty()) {
      // Removing the field left the changed value's effect. That is correct if the value is the
      // default. To tell, remove the field from the original manifest too: both must give the same
      // children.
      AppliedEdit removedFromOriginal = apply(field.removed()).orElseThrow().afterLongerWait();
      reportLeftOver(
          "removed",
          leftOver(removedFromOriginal.after(), change.after(), value, removal.get().after()));
      restoredOriginal &= apply(original).isPresent();
    }
  }

  private void checkRestored(
      ClusterState expected, ClusterState changed, Object value, AppliedEdit applied) {
    if (!leftOver(expected, changed, value, applied.after()).isEmpty()
        || !applied.activity().failures().isEmpty()) {
      AppliedEdit later = applied.afterLongerWait();
      reportLeftOver(
          "put back",
          Stream.concat(
                  leftOver(expected, changed, value, later.after()).stream(),
                  later.activity().failures().stream())
              .toList());
    }
  }

  private void reportLeftOver(String how, List<String> evidence) {
    restoredOriginal &= evidence.isEmpty();
    context.addFindingIfNew(
        "The effect of %s stays after it is %s.".formatted(field.path(), how),
        evidence.stream().map(line -> line + ", from " + field.path()).toList(),
        Cures.LEFT_OVER);
  }

  /**
   * One line for each place where the children still show the change instead of the expected state.
   * Values that differ after every change, such as a time or a counter, do not count.
   */
  private List<String> leftOver(
      ClusterState expected, ClusterState changed, Object value, ClusterState actual) {
    List<Delta> sinceChange = changed.children().differencesTo(actual.children());
    return expected.children().differencesTo(actual.children()).stream()
        .filter(delta -> !(delta.isWholeObject() && mayStay(delta.key(), actual)))
        .filter(
            delta ->
                delta.isWholeObject()
                    ? changed.get(delta.key()).isEmpty() == actual.get(delta.key()).isEmpty()
                    : sinceChange.stream().noneMatch(delta::overlaps)
                        || stillContains(delta, value))
        .map(
            delta ->
                actual.describe(
                    delta.key(),
                    delta.path(),
                    delta.difference().kind() == Change.Kind.REMOVED ? "stays missing" : "stays"))
        .toList();
  }

  /** Jobs come and go with a change, and often have it in their name. */
  private boolean mayStay(ClusterState.Key key, ClusterState actual) {
    return key.kind().equals("Job") || context.mayStay(actual.get(key));
  }

  /**
   * Whether the differing field contains the text that was tried. Short texts could match by
   * chance.
   */
  private static boolean stillContains(Delta delta, Object value) {
    return value instanceof String text
        && text.length() > 3
        && Json.write(delta.difference().desired()).contains(text)
        && !Json.write(delta.difference().live()).contains(text);
  }

  /** Adds what the edit wrote and rolled to the field's line of the restart map. */
  private AppliedEdit recordEffects(AppliedEdit applied) {
    for (Activity.Change change : applied.activity().changes()) {
      written.add(change.path().startsWith(".status") ? "status" : change.object());
    }
    rolled.addAll(applied.activity().rollouts());
    return applied;
  }

  /**
   * Applies the object, and notes for the restart map which of the original children that deleted.
   * Empty if the server rejects it as invalid.
   */
  private Optional<AppliedEdit> apply(Map<String, Object> object) {
    Supplier<Activity> change = () -> CheckContext.apply(scenario, List.of(object));
    Optional<AppliedEdit> applied =
        unlessInvalid(() -> AppliedEdit.of(context, scenario, originalState, change));
    applied.stream()
        .flatMap(edit -> edit.activity().changes().stream())
        .filter(one -> one.action().equals("deleted") && originalState.has(one.object()))
        .map(Activity.Change::object)
        .filter(name -> !name.startsWith("Job/"))
        .forEach(deleted::add);
    return applied;
  }

  /** The result of an apply; empty if the server rejects the object as invalid. */
  static <T> Optional<T> unlessInvalid(Supplier<T> apply) {
    try {
      return Optional.of(apply.get());
    } catch (KubernetesClientException e) {
      if (e.getCode() != 422 && e.getCode() != 400) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static String joinOrNothing(Set<String> names) {
    return names.isEmpty() ? "nothing" : String.join(", ", names);
  }
}
