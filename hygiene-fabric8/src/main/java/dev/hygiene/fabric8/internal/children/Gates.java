package dev.hygiene.fabric8.internal.children;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.children.Gate;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Resolves the children that each gate names, and rejects a list that could never be written.
 *
 * @param listed the children, by their keys
 */
record Gates(ObjectRef owner, Map<Fingerprint, Child> listed) {
  static Gates of(ObjectRef owner, List<Child> children) {
    Map<Fingerprint, Child> listed = new LinkedHashMap<>();
    children.forEach(child -> listed.put(child.key(), child));
    return new Gates(owner, listed);
  }

  /** The children with their gates resolved. */
  List<Child> children() {
    List<Child> children = new ArrayList<>(listed.values());
    children.replaceAll(child -> child.with(resolve(child, child.gate())));
    Map<ObjectRef, List<ObjectRef>> predecessors = new LinkedHashMap<>();
    for (Child child : children) {
      predecessors.put(
          child.ref(),
          Stream.concat(child.gate().awaited().stream(), child.reads().stream()).toList());
    }
    List<ObjectRef> cycle = Gate.cycleIn(predecessors);
    if (!cycle.isEmpty()) {
      throw new IllegalArgumentException(
          "%s: its children wait for each other: %s. A workload also comes after the ConfigMaps and Secrets that it reads. Remove one after()."
              .formatted(
                  owner, cycle.stream().map(String::valueOf).collect(joining(" comes after "))));
    }
    return children;
  }

  /** The gate with each child named as it is listed. */
  Gate resolve(Object waiting, Gate given) {
    Function<List<ObjectRef>, List<ObjectRef>> all =
        names -> names.stream().map(name -> resolve(waiting, name)).toList();
    return new Gate(all.apply(given.after()), all.apply(given.createdAfter()), given.held());
  }

  private ObjectRef resolve(Object waiting, ObjectRef name) {
    Child child = listed.get(name.orIn(owner.namespace()).key());
    child = child == null ? listed.get(name.in("").key()) : child;
    if (child == null) {
      throw new IllegalArgumentException(
          "%s: %s is to come after %s, which is not listed. Add it to the same Children."
              .formatted(owner, waiting, name));
    }
    return child.ref();
  }
}
