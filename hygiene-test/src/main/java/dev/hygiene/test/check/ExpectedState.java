package dev.hygiene.test.check;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.test.check.ClusterState.Delta;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The state in which every run of an operator should end, learnt from two undisturbed runs.
 * Whatever differs between those two is taken to be random, and is compared only loosely.
 *
 * <p>For example, both runs create {@code Secret/server} and {@code Secret/client}, with one
 * password that differs between the runs. A third run may then have any password, but it must be
 * present, and the same in both Secrets. Names of objects and keys of maps can be random too, and
 * are then only counted.
 */
final class ExpectedState {
  private final ClusterState reference;
  private final List<Delta> randomDifferences;

  ExpectedState(ClusterState reference, ClusterState second) {
    this.reference = reference;
    this.randomDifferences = reference.differencesTo(second);
  }

  /** One line for each way in which the actual state differs from the expected one. */
  List<String> mismatchesIn(ClusterState actual) {
    List<Delta> deltas = reference.differencesTo(actual);
    return Stream.concat(
            deltas.stream()
                .filter(
                    delta ->
                        delta.isWholeObject()
                            ? !hasRandomName(delta, deltas)
                            : !isRandom(delta, deltas))
                .map(delta -> actual.describe(delta.key(), delta.path(), describeKind(delta))),
            divergedSecretCopies(actual))
        .toList();
  }

  private boolean isRandom(Delta delta, List<Delta> all) {
    Change.Kind kind = delta.difference().kind();
    long randomKeys =
        Math.min(
            countInSameMap(delta, randomDifferences, Change.Kind.ADDED),
            countInSameMap(delta, randomDifferences, Change.Kind.REMOVED));
    boolean differedBefore = differedBetweenRuns(delta);
    // A key such as one with the owner's uid in it is another in each run.
    boolean mayBeRandomKey =
        kind == Change.Kind.ADDED || (kind == Change.Kind.REMOVED && differedBefore);
    if (randomKeys > 0 && mayBeRandomKey) {
      return countInSameMap(delta, all, Change.Kind.ADDED) == randomKeys;
    }
    return differedBefore;
  }

  /** How many of the deltas add or remove a key of the map that this one is in. */
  private static long countInSameMap(Delta delta, List<Delta> deltas, Change.Kind kind) {
    return deltas.stream()
        .filter(other -> other.key().equals(delta.key()) && other.difference().kind() == kind)
        .filter(other -> !other.isWholeObject() && !other.path().name().isEmpty())
        .filter(other -> other.path().parent().equals(delta.path().parent()))
        .count();
  }

  private boolean differedBetweenRuns(Delta delta) {
    return randomDifferences.stream()
        .filter(random -> random.key().equals(delta.key()))
        .anyMatch(
            random ->
                // A value that differs at each run must still be there.
                random.difference().kind() == Change.Kind.CHANGED
                    ? random.path().equals(delta.path())
                        && delta.difference().kind() == Change.Kind.CHANGED
                    : scopeOf(random.path()).covers(delta.path()));
  }

  /**
   * Widens the path of a list item to the whole list, because an item whose key is random has a
   * different path in each run.
   */
  private static Path scopeOf(Path path) {
    return path.size() == 0 || !path.name().isEmpty() ? path : path.parent();
  }

  /**
   * Whether a missing or extra object is explained by random names: the names of its kind differed
   * between the undisturbed runs too, and as many objects are missing as are extra.
   */
  private boolean hasRandomName(Delta delta, List<Delta> all) {
    String kind = delta.key().kind();
    Predicate<Delta> ofKind = other -> other.isWholeObject() && other.key().kind().equals(kind);
    long missing =
        all.stream()
            .filter(ofKind)
            .filter(other -> other.difference().kind() == Change.Kind.REMOVED)
            .count();
    return randomDifferences.stream().anyMatch(ofKind)
        && all.stream().filter(ofKind).count() == 2 * missing;
  }

  /**
   * Finds Secret keys that shared one generated value in each undisturbed run, but have different
   * values now. That means that the operator generated the value twice.
   */
  private Stream<String> divergedSecretCopies(ClusterState actual) {
    return randomDifferences.stream()
        .filter(
            delta -> delta.key().kind().equals("Secret") && Path.of("data").covers(delta.path()))
        .collect(
            Collectors.groupingBy(
                delta -> Arrays.asList(delta.difference().live(), delta.difference().desired()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .filter(
            copies ->
                copies.stream()
                        .map(copy -> copy.path().valueIn(actual.get(copy.key())))
                        .distinct()
                        .count()
                    > 1)
        .flatMap(List::stream)
        .map(copy -> actual.describe(copy.key(), copy.path(), "is not the same as its copy"));
  }

  private static String describeKind(Delta delta) {
    return switch (delta.difference().kind()) {
      case ADDED -> "is there, and should not be";
      case REMOVED -> "is missing";
      default -> "differs";
    };
  }
}
