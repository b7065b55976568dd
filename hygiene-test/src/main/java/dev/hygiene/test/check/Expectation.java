package dev.hygiene.test.check;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.test.check.State.Delta;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What two undisturbed runs have in common, and so every run should end in. */
final class Expectation {
  private final State first;
  private final List<Delta> byChance;

  Expectation(State first, State second) {
    this.first = first;
    this.byChance = first.differencesTo(second);
  }

  /** A line for each way in which the state falls short. */
  List<String> missedBy(State actual) {
    List<Delta> deltas = first.differencesTo(actual);
    return Stream.concat(
            deltas.stream()
                .filter(delta -> delta.isWhole() ? !isRenamed(delta, deltas) : !isChance(delta))
                .map(delta -> actual.describe(delta.key(), delta.path(), how(delta))),
            splitSecrets(actual))
        .toList();
  }

  private boolean isChance(Delta delta) {
    return byChance.stream()
        .filter(chance -> chance.key().equals(delta.key()))
        .anyMatch(
            chance ->
                // A value that differs at each run must still be there.
                chance.difference().kind() == Change.Kind.CHANGED
                    ? chance.path().equals(delta.path())
                        && delta.difference().kind() == Change.Kind.CHANGED
                    : scopeOf(chance.path()).covers(delta.path()));
  }

  /** An item that is known by a random value has another path at each run. */
  private static Path scopeOf(Path path) {
    return path.size() == 0 || !path.name().isEmpty() ? path : path.parent();
  }

  /** Objects with random names can only be counted. */
  private boolean isRenamed(Delta delta, List<Delta> all) {
    String kind = delta.key().kind();
    Predicate<Delta> ofKind = other -> other.isWhole() && other.key().kind().equals(kind);
    long missing =
        all.stream()
            .filter(ofKind)
            .filter(other -> other.difference().kind() == Change.Kind.REMOVED)
            .count();
    return byChance.stream().anyMatch(ofKind) && all.stream().filter(ofKind).count() == 2 * missing;
  }

  /** A generated value that stands in two Secrets at each run must not be generated twice. */
  private Stream<String> splitSecrets(State actual) {
    return byChance.stream()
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

  private static String how(Delta delta) {
    return switch (delta.difference().kind()) {
      case ADDED -> "is there, and should not be";
      case REMOVED -> "is missing";
      default -> "differs";
    };
  }
}
