package dev.hygiene.core.internal.stored;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A kind and namespace in which to look for an owner's children.
 *
 * <p>{@link #toString} is its stored form, an item of {@link OwnerRecord#ofKinds}, such as {@code
 * apps/v1/Deployment} or {@code v1/Secret@monitoring}. Release 0.2 first stored it, and 0.3 added
 * the namespace, which no fixture pins. Fixtures: {@code children}, of 0.2.0 and 0.3.0.
 *
 * @param namespace empty unless the children are in another namespace than their owner
 */
public record Location(ApiKind kind, String namespace) {
  private static final Pattern ITEM =
      Pattern.compile("((?:[a-z0-9][a-z0-9.-]*/)?[a-z0-9]+)/([A-Za-z0-9-]+)(?:@([a-z0-9-]+))?");

  /**
   * The location of a child. Children of a cluster-scoped owner are looked for in all namespaces.
   */
  public static Location of(ObjectRef child, ObjectRef owner) {
    boolean near = owner.namespace().isEmpty() || owner.namespace().equals(child.namespace());
    return new Location(child.apiKind(), near ? "" : child.namespace());
  }

  /** Parses the items of a record. Malformed items are skipped. */
  public static Set<Location> in(Set<String> items) {
    return items.stream()
        .map(ITEM::matcher)
        .filter(Matcher::matches)
        .map(
            item ->
                new Location(
                    new ApiKind(item.group(1), item.group(2)),
                    requireNonNullElse(item.group(3), "")))
        .collect(toSet());
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? kind.toString() : kind + "@" + namespace;
  }
}
