package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.ready.Verdict;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.Conditions;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An owner's condition of type Ready.
 *
 * @param ownerVersion the resourceVersion of the owner from which its transition time was taken
 */
public record ReadyCondition(Verdict verdict, String ownerVersion, String since) {
  private static final String TYPE = "Ready";

  /**
   * The condition for a verdict. It keeps the transition time of the owner's stored condition
   * unless its status changes.
   *
   * @param last the previous one, which spares reading the same version of the owner again; null if
   *     there is none
   */
  public static ReadyCondition of(
      Verdict verdict, Copy owner, @Nullable ReadyCondition last, Instant now) {
    if (last != null
        && last.verdict.isReady() == verdict.isReady()
        && last.ownerVersion.equals(owner.resourceVersion())) {
      return new ReadyCondition(verdict, last.ownerVersion, last.since);
    }
    String since =
        SharedConditions.in(owner.content(true)).stream()
            .filter(
                stored ->
                    TYPE.equals(SharedConditions.typeOf(stored))
                        && (verdict.isReady() ? "True" : "False")
                            .equals(Trees.get(stored, "status")))
            .flatMap(stored -> Stream.ofNullable(Trees.get(stored, "lastTransitionTime")))
            .map(String::valueOf)
            .findFirst()
            .orElseGet(() -> now.truncatedTo(ChronoUnit.SECONDS).toString());
    return new ReadyCondition(verdict, owner.resourceVersion(), since);
  }

  /** fabric8's form of it, for the generation of this copy of the owner. */
  public Condition about(HasMetadata owner) {
    Condition condition =
        Conditions.of(owner, TYPE, verdict.isReady(), verdict.state().reason(), verdict.message());
    condition.setLastTransitionTime(since);
    return condition;
  }
}
