package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.tree.ApiKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An owner and its children in one pass.
 *
 * @param owner the copy from which the author made the list
 * @param listed in the author's order
 */
record Household(HasMetadata owner, Target target, List<Child> listed, Family family) {
  Set<ApiKind> kinds() {
    return listed.stream().map(child -> child.ref().apiKind()).collect(Collectors.toSet());
  }

  @Override
  public String toString() {
    return target.ref().toString();
  }
}
