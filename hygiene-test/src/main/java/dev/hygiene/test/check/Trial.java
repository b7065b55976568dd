package dev.hygiene.test.check;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.test.Activity;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.check.State.Delta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Changes one field, removes it, and puts it back. */
final class Trial {
  private static final int MAX_LISTED_VALUES = 5;

  /** The first value may be the one that the operator assumes by itself. */
  private static final int MAX_OTHER_VALUES = 2;

  /** These are kept on purpose once they are made. */
  private static final Set<String> KEPT = Set.of("PersistentVolumeClaim", "Job", "Namespace");

  private final Bench bench;
  private final Scenario scenario;
  private final Map<String, Object> original;
  private final Field field;
  private final Set<String> written = new TreeSet<>();
  private final Set<String> rolled = new TreeSet<>();
  private boolean leftNoTrace = true;

  Trial(Bench bench, Scenario scenario, Map<String, Object> original, Field field) {
    this.bench = bench;
    this.scenario = scenario;
    this.original = original;
    this.field = field;
  }

  /** Returns the field's line of the restart map. */
  String run() {
    boolean listed = Values.areListed(field.schema());
    int tried = 0;
    for (Object value : field.otherValues()) {
      Optional<Move> change = apply(field.setTo(value));
      if (change.isPresent()) {
        undo(note(change.get()), value, tried++ == 0 && field.isRemovable());
        if (!leftNoTrace
            || (listed
                ? tried == MAX_LISTED_VALUES
                : tried == MAX_OTHER_VALUES || change.get().changedAChild())) {
          break;
        }
      }
    }
    if (tried == 0) {
      Optional<Move> removal = field.isRemovable() ? apply(field.removed()) : Optional.empty();
      if (removal.isEmpty()) {
        return "not changed, as the server took no other value";
      }
      undo(note(removal.get()), "", false);
    }
    return "wrote %s; rolled %s".formatted(orNothing(written), orNothing(rolled));
  }

  /** Whether the next trial can go on from here. */
  boolean leftNoTrace() {
    return leftNoTrace;
  }

  private void undo(Move change, Object value, boolean byRemoval) {
    Optional<Move> removal = byRemoval ? apply(field.removed()) : Optional.empty();
    Optional<Move> back = apply(original);
    if (back.isEmpty()) {
      // The CRD allows the change in one direction only.
      leftNoTrace = false;
      return;
    }
    judgePutBack(change.before(), change.after(), value, back.get());
    if (leftNoTrace
        && removal.isPresent()
        && !leftOver(change.before(), change.after(), value, removal.get().after()).isEmpty()) {
      // That is right if the value was the default. Then a removal has the same end whatever came
      // before it.
      Move direct = apply(field.removed()).orElseThrow().prolonged();
      find("removed", leftOver(direct.after(), change.after(), value, removal.get().after()));
      leftNoTrace &= apply(original).isPresent();
    }
  }

  private void judgePutBack(State expected, State changed, Object value, Move move) {
    if (!leftOver(expected, changed, value, move.after()).isEmpty()
        || !move.activity().failures().isEmpty()) {
      Move later = move.prolonged();
      find(
          "put back",
          Stream.concat(
                  leftOver(expected, changed, value, later.after()).stream(),
                  later.activity().failures().stream())
              .toList());
    }
  }

  private void find(String how, List<String> evidence) {
    leftNoTrace &= evidence.isEmpty();
    bench.find(
        "The effect of %s stays after it is %s.".formatted(field.path(), how),
        evidence.stream().map(line -> line + ", from " + field.path()).toList(),
        Cures.LEFT_OVER);
  }

  /**
   * Where the children are not as expected, but as the change made them. What is new at each
   * change, such as a time or a counter, does not count.
   */
  private static List<String> leftOver(State expected, State changed, Object value, State actual) {
    List<Delta> sinceChange = changed.children().differencesTo(actual.children());
    return expected.children().differencesTo(actual.children()).stream()
        .filter(delta -> !(delta.isWhole() && KEPT.contains(delta.key().kind())))
        .filter(
            delta ->
                delta.isWhole()
                    ? changed.get(delta.key()).isEmpty() == actual.get(delta.key()).isEmpty()
                    : sinceChange.stream().noneMatch(delta::overlaps) || stillHolds(delta, value))
        .map(
            delta ->
                actual.describe(
                    delta.key(),
                    delta.path(),
                    delta.difference().kind() == Change.Kind.REMOVED ? "stays missing" : "stays"))
        .toList();
  }

  private static boolean stillHolds(Delta delta, Object value) {
    return value instanceof String text
        && text.length() > 3
        && Json.write(delta.difference().desired()).contains(text)
        && !Json.write(delta.difference().live()).contains(text);
  }

  private Move note(Move move) {
    for (Activity.Change change : move.activity().changes()) {
      written.add(change.path().startsWith(".status") ? "status" : change.object());
    }
    rolled.addAll(move.activity().rollouts());
    return move;
  }

  /** Empty if the server refuses the object. */
  private Optional<Move> apply(Map<String, Object> object) {
    try {
      return Optional.of(Move.of(bench, scenario, () -> Bench.apply(scenario, List.of(object))));
    } catch (KubernetesClientException e) {
      if (e.getCode() != 422 && e.getCode() != 400) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static String orNothing(Set<String> names) {
    return names.isEmpty() ? "nothing" : String.join(", ", names);
  }
}
