package dev.hygiene.random.histories;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One random test case: a starting point and the steps that follow it. Any subset of the steps is a
 * valid history too, which is what makes shrinking possible.
 *
 * @param onDelete whether the workload is a StatefulSet whose pods the operator deletes, and not a
 *     Deployment
 * @param keyed whether the primary's conditions are a keyed list, and not an atomic one
 * @param adopted whether an earlier operator without this library made the children
 * @param options the options that the operator gives the library
 */
record History(
    long seed,
    InformerStore store,
    boolean onDelete,
    boolean keyed,
    boolean adopted,
    Set<Option> options,
    List<Step> steps) {
  static final int LENGTH = 40;

  /**
   * Hard cases that independent random steps hardly ever form: the undo of a config change some
   * time after its roll, and a new leader that has seen a roll but not the rotation behind it. Half
   * of the steps with such a key are replaced by its sequence.
   */
  private static final Map<Action, List<Action>> SEQUENCES =
      Map.of(
          Action.ROLLOUT_UNDO,
          List.of(
              Action.WANT_CONFIG,
              Action.CATCH_UP_AND_RECONCILE,
              Action.WAIT_TWO_SECONDS,
              Action.ROLLOUT_UNDO,
              Action.CATCH_UP_AND_RECONCILE),
          Action.ROTATE,
          List.of(
              Action.ROTATE,
              Action.CATCH_UP_AND_RECONCILE,
              Action.SWITCH_REPLICA,
              Action.DELIVER_EVENTS,
              Action.RECONCILE_WITH_OLD_CHILDREN));

  /** An action, and a random number that decides its details, such as which field to edit. */
  record Step(Action action, int number) {
    /**
     * Chooses one of {@code forms} variants. Each place is one base-12 digit of the number, so the
     * places are independent, and 2, 3 or 4 variants are equally likely.
     */
    int pick(int place, int forms) {
      return number / (int) Math.pow(12, place) % forms;
    }

    @Override
    public String toString() {
      return action + " " + number;
    }
  }

  /**
   * Generates the history of a seed. Each history leaves out some of the rarer actions, so that the
   * remaining ones occur together more often.
   */
  static History of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    boolean onDelete = random.nextInt(4) == 0;
    Set<Option> options = EnumSet.complementOf(EnumSet.of(Option.DELETIONS, Option.ORDER));
    options.removeIf(option -> option == Option.ONE_CALL ? seed % 3 != 1 : random.nextBoolean());
    if (onDelete) {
      options.remove(Option.POLICIES);
    }
    if (seed % 3 == 2) {
      options =
          seed % 2 == 0 ? EnumSet.of(Option.DELETIONS) : EnumSet.of(Option.DELETIONS, Option.ORDER);
    }
    List<Action> weightedActions = new ArrayList<>();
    for (Action action : Action.values()) {
      if (action.isPossible(onDelete, options) && (action.weight > 4 || random.nextInt(5) < 3)) {
        weightedActions.addAll(Collections.nCopies(action.weight, action));
      }
    }
    List<Step> steps =
        Stream.generate(
                () ->
                    new Step(
                        weightedActions.get(random.nextInt(weightedActions.size())),
                        random.nextInt(144)))
            .limit(LENGTH)
            .toList();
    steps = steps.stream().flatMap(History::expanded).limit(LENGTH).toList();
    List<InformerStore> stores = List.of(InformerStore.values());
    InformerStore store =
        random.nextInt(3) == 0 ? InformerStore.WHOLE : stores.get(random.nextInt(stores.size()));
    return new History(
        seed, store, onDelete, random.nextInt(3) == 0, random.nextInt(4) == 0, options, steps);
  }

  private static Stream<Step> expanded(Step step) {
    List<Action> sequence = SEQUENCES.get(step.action());
    return sequence == null || step.pick(1, 2) == 0
        ? Stream.of(step)
        : sequence.stream().map(action -> new Step(action, step.number()));
  }

  boolean has(Option option) {
    return options.contains(option);
  }

  /** Whether the workload sets an explicit empty value, which the server drops. */
  boolean setsEmptyValue() {
    return seed % 2 == 0;
  }

  /** Removes steps for as long as the history still fails, until every remaining step is needed. */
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
      return "seed %d: %s, store %s%s"
          .formatted(
              seed,
              has(Option.ORDER) ? "order" : "deletions",
              store,
              adopted ? ", a claim from before" : "");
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
