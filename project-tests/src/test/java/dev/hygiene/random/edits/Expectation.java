package dev.hygiene.random.edits;

import dev.hygiene.random.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What may be stored at one place of a spec.
 *
 * @param wanted what B says there
 * @param fresh what an object created from B has
 * @param shared what an object created from B and the hand editor's additions has; it is accepted
 *     only where B sets nothing
 */
record Expectation(@Nullable Object wanted, @Nullable Object fresh, @Nullable Object shared) {
  /** Lists the fields in which a whole spec differs from what is expected. */
  List<Fault> differences(Map<String, Object> spec) {
    List<Fault> faults = new ArrayList<>();
    compare(".spec", "spec", Allocated.without(spec), faults);
    return faults;
  }

  private void compare(String path, String field, @Nullable Object actual, List<Fault> faults) {
    if (Objects.equals(actual, fresh)
        || (Additions.isUnset(wanted) && Objects.equals(actual, shared))) {
      return;
    }
    if (actual instanceof Map && (fresh != null || shared != null)) {
      for (String key : Trees.keys(Trees.map(actual), Trees.map(fresh))) {
        into(map -> Trees.get(map, key))
            .compare(path + "." + key, key, Trees.get(actual, key), faults);
      }
    } else if (actual instanceof List && Items.areKeyed(field)) {
      compareItems(path, field, Items.byKey(field, actual), faults);
    } else {
      faults.add(Fault.of("differs from a fresh object", path, fresh, actual));
    }
  }

  private void compareItems(
      String path, String field, Map<String, Object> actual, List<Fault> faults) {
    Map<String, Object> ours = Items.byKey(field, fresh);
    for (String key : Trees.keys(actual, ours)) {
      into(list -> Items.byKey(field, list).get(key))
          .compare(path + "[" + key + "]", "", actual.get(key), faults);
    }
    List<String> expected = ours.keySet().stream().filter(actual::containsKey).toList();
    List<String> found = actual.keySet().stream().filter(ours::containsKey).toList();
    if (!found.equals(expected)) {
      faults.add(Fault.of("is in another order than in a fresh object", path, expected, found));
    }
  }

  private Expectation into(Function<@Nullable Object, @Nullable Object> step) {
    return new Expectation(step.apply(wanted), step.apply(fresh), step.apply(shared));
  }
}
