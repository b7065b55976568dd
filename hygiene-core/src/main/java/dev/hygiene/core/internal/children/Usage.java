package dev.hygiene.core.internal.children;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.restart.RolloutStatus;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An index of the objects that an owner's pods need, with the reason for each. It is built once for
 * each plan, so that pruning takes linear time.
 */
public final class Usage {
  private record Need(String namespace, String name) {}

  private final Map<Need, String> reasons = new HashMap<>();
  private @Nullable String unreadableWorkload;

  /**
   * Adds a workload, a pod or a service account.
   *
   * @param desired null if the object is not listed
   * @param stored null if the object does not exist
   */
  public void add(ObjectRef user, @Nullable Map<String, Object> desired, @Nullable Copy stored) {
    Needs wanted = Needs.of(user, requireNonNullElse(desired, Map.of()));
    add(user, wanted.required(), " needs it");
    if (stored != null) {
      Needs present = Needs.of(user, stored.content(false));
      add(user, present.beyond(wanted), " still needs it as it is stored");
      add(
          user,
          OldPods.needs(user.apiKind(), stored),
          " has not finished its roll, and its old pods need it");
      add(user, ClaimTemplates.claimsInUse(user, stored.content(false)), " needs it");
    }
  }

  /** Notes an object that could not be read. If it is a workload, it may need anything. */
  public void addUnreadable(ObjectRef user) {
    if (RolloutStatus.isWorkload(user.apiKind())) {
      unreadableWorkload = user + " may need it, and could not be read";
    }
  }

  /** Why the object must stay; null if nothing needs it. */
  public @Nullable String whyNeeded(ObjectRef object) {
    String reason = reasons.get(new Need(object.namespace(), Needs.nameOf(object)));
    return reason == null && Needs.mayInclude(object.apiKind()) ? unreadableWorkload : reason;
  }

  private void add(ObjectRef user, Set<String> names, String why) {
    for (String name : names) {
      // A name does not show whether its kind is namespaced, so it is indexed both ways.
      reasons.putIfAbsent(new Need(user.namespace(), name), user + why);
      reasons.putIfAbsent(new Need("", name), user + why);
    }
  }
}
