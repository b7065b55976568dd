package dev.hygiene.core.internal.children;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether a child that is no longer listed is the reason why the server refuses a listed one.
 * A renamed Service with a fixed node port, for example, cannot be created while the old one
 * exists.
 */
public final class Blockers {
  /** The node ports and IPs that the server allocates to only one Service at a time. */
  private static final List<Path> ALLOCATED =
      Stream.of(
              ".spec.ports[*].nodePort",
              ".spec.healthCheckNodePort",
              ".spec.clusterIP",
              ".spec.clusterIPs[*]")
          .map(Path::parse)
          .toList();

  /**
   * Matches a ResourceQuota's refusal that is only about numbers of objects. The message lists
   * every exceeded limit, and a request against an object count is always for 1.
   */
  private static final Pattern OVER_COUNT =
      Pattern.compile("exceeded quota: [^,]+, requested: ((count/[\\w.-]+|[a-z]+s)=1,)+ used");

  private Blockers() {}

  /**
   * Whether the server refused a node port or IP that is taken. It checks that before validating
   * the rest of the object.
   */
  public static boolean isAlreadyAllocated(String refusal) {
    return refusal.contains("already allocated");
  }

  /**
   * Whether deleting the old object, which is of the same kind, removes the cause of the refusal.
   *
   * @param refusal the server's message
   */
  public static boolean blocks(
      ObjectRef oldRef, Map<String, Object> old, Map<String, Object> desired, String refusal) {
    if (isAlreadyAllocated(refusal)) {
      return !Collections.disjoint(allocatedIn(old), allocatedIn(desired));
    }
    // A webhook that enforces uniqueness, as of a host name, names the conflicting object.
    Pattern named =
        Pattern.compile(
            "(?<![\\w.-])"
                + Pattern.quote(oldRef.namespace() + "/" + oldRef.name())
                + "(?![\\w-]|\\.\\w)");
    return (refusal.contains("admission webhook") && named.matcher(refusal).find())
        || OVER_COUNT.matcher(refusal).find();
  }

  /** Desired without its allocated values, for a dry run that checks the rest of it. */
  public static Map<String, Object> withoutAllocated(Map<String, Object> desired) {
    Map<String, Object> rest = Trees.copyMap(desired);
    for (Path path : ALLOCATED) {
      Path field = path.name().isEmpty() ? path.parent() : path;
      field
          .parent()
          .valuesIn(rest)
          .toList()
          .forEach(holder -> Trees.map(holder).remove(field.name()));
    }
    return rest;
  }

  private static Set<String> allocatedIn(Map<String, Object> object) {
    return ALLOCATED.stream()
        .flatMap(path -> path.valuesIn(object))
        .map(String::valueOf)
        .filter(value -> !Set.of("", "0", "None").contains(value))
        .collect(toSet());
  }
}
