package dev.hygiene.core.internal.ready;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.tree.Trees;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An owner's condition of type Ready.
 *
 * @param since its transition time
 * @param ownerVersion the resourceVersion of the owner from which its transition time was taken
 */
public record ReadyCondition(Verdict verdict, String ownerVersion, String since) {
  public static final String TYPE = "Ready";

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
}
