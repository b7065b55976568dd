package dev.hygiene.random.histories;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A starting point and the steps that follow it. Any part of the steps is a history too.
 *
 * @param onDelete whether the workload is a StatefulSet whose pods the operator deletes, and not a
 *     Deployment
 * @param keyed whether the primary's conditions are a keyed list, and not an atomic one
 * @param adopted whether an earlier operator without this library made the children
 * @param options those that the operator gives the library
 */
record History(
    long seed,
    Store store,
    boolean onDelete,
    boolean keyed,
    boolean adopted,
    Set<Option> options,
    List<Step> steps) {
  static final int LENGTH = 40;

  /** An action, and a number that picks among its forms. */
  record Step(Action action, int number) {
    /** The number's digit at this place, in base 12, so that it divides evenly among few forms. */
    int pick(int place, int forms) {
      return number / (int) Math.pow(12, place) % forms;
    }

    @Override
    public String toString() {
      return action + " " + number;
    }
  }

  /** The history of a seed. Each leaves out some actions, so that the others meet more often. */
  static History of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    boolean onDelete = random.nextInt(4) == 0;
    Set<Option> options = EnumSet.allOf(Option.class);
    options.remove(Option.DELETIONS);
    options.removeIf(option -> option == Option.ONE_CALL ? seed % 3 != 1 : random.nextBoolean());
    if (onDelete) {
      options.remove(Option.POLICIES);
    }
    if (seed % 3 == 2) {
      options = EnumSet.of(Option.DELETIONS);
    }
    List<Action> urn = new ArrayList<>();
    for (Action action : Action.values()) {
      if (action.isPossible(onDelete, options) && (action.weight > 4 || random.nextInt(5) < 3)) {
        urn.addAll(Collections.nCopies(action.weight, action));
      }
    }
    List<Step> steps =
        Stream.generate(() -> new Step(urn.get(random.nextInt(urn.size())), random.nextInt(144)))
            .limit(LENGTH)
            .toList();
    steps = steps.stream().flatMap(History::withLeadUp).limit(LENGTH).toList();
    List<Store> stores = List.of(Store.values());
    Store store = random.nextInt(3) == 0 ? Store.WHOLE : stores.get(random.nextInt(stores.size()));
    return new History(
        seed, store, onDelete, random.nextInt(3) == 0, random.nextInt(4) == 0, options, steps);
  }

  /**
   * A rollout undo is hardest to handle when it undoes a config change some time after the roll.
   * Independent random steps hardly ever line up like that, so half of the undos get those steps.
   */
  private static Stream<Step> withLeadUp(Step step) {
    if (step.action() != Action.ROLLOUT_UNDO || step.pick(1, 2) == 0) {
      return Stream.of(step);
    }
    return Stream.of(
            Action.WANT_CONFIG,
            Action.CATCH_UP_AND_RECONCILE,
            Action.WAIT_TWO_SECONDS,
            Action.ROLLOUT_UNDO,
            Action.CATCH_UP_AND_RECONCILE)
        .map(action -> new Step(action, step.number()));
  }

  boolean has(Option option) {
    return options.contains(option);
  }

  /** Whether the workload spells out an empty value, which the server drops. */
  boolean spellsOutZero() {
    return seed % 2 == 0;
  }

  /** A history that still fails, and from which no single step can be taken. */
  History shrunk(Predicate<History> fails) {
    History smallest = this;
    for (int size = Math.max(1, steps.size() / 2); size > 0; ) {
      History before = smallest;
      for (int from = smallest.steps.size() - size; from >= 0; from -= size) {
        History candidate = smallest.without(from, size);
        smallest = fails.test(candidate) ? candidate : smallest;
      }
      size = size == 1 && !smallest.equals(before) ? 1 : size / 2;
    }
    return smallest;
  }

  private History without(int from, int count) {
    List<Step> rest = new ArrayList<>(steps);
    rest.subList(from, from + count).clear();
    return new History(seed, store, onDelete, keyed, adopted, options, rest);
  }

  @Override
  public String toString() {
    if (has(Option.DELETIONS)) {
      return "seed %d: deletions, store %s%s"
          .formatted(seed, store, adopted ? ", a claim from before" : "");
    }
    return "seed %d: %s, %s conditions, store %s%s, options %s"
        .formatted(
            seed,
            onDelete ? "OnDelete StatefulSet" : "Deployment",
            keyed ? "keyed" : "atomic",
            store,
            adopted ? ", adopted" : "",
            options);
  }
}
