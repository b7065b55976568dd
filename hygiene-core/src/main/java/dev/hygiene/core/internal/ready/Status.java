package dev.hygiene.core.internal.ready;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.ready.Verdict.State;
import dev.hygiene.core.internal.restart.RolloutStatus;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The status of one stored object, with the questions that the rules of readiness ask of it.
 *
 * @param justChanged see {@link Readiness#justChanged}
 */
record Status(ObjectRef ref, Copy copy, boolean justChanged) {
  /**
   * A condition's reason is quoted only if it is one word. Free text may hold a time or a secret.
   */
  private static final Pattern WORD = Pattern.compile("[A-Za-z][A-Za-z0-9]{0,127}");

  @Nullable Object get(String... names) {
    return Trees.get(copy.content(true).get("status"), names);
  }

  @Nullable Object spec(String... names) {
    return Trees.get(copy.content(true).get("spec"), names);
  }

  long count(String name) {
    return RolloutStatus.count(get(name));
  }

  /** The condition of this type; empty if there is none. */
  Map<String, Object> condition(String type) {
    for (Object condition : Trees.list(get("conditions"))) {
      if (type.equals(Trees.get(condition, "type"))) {
        return Trees.map(condition);
      }
    }
    return Map.of();
  }

  /** Whether the condition is true. Some custom resources write its status as a boolean. */
  boolean is(String type) {
    return "true".equalsIgnoreCase(String.valueOf(condition(type).get("status")));
  }

  /** The condition's reason in brackets, to put into a sentence; empty if it has none. */
  String reasonOf(String type) {
    return condition(type).get("reason") instanceof String reason && WORD.matcher(reason).matches()
        ? " (" + reason + ")"
        : "";
  }

  /** Whether the status or a condition says that it is about an earlier generation. */
  boolean isBehind(@Nullable Object part) {
    Object observed = Trees.get(part, "observedGeneration");
    // Some custom resources write a hash there, which cannot be compared.
    return observed != null
        && String.valueOf(Trees.scalar(observed)).matches("-?\\d+")
        && RolloutStatus.count(observed) < copy.generation();
  }

  Verdict unobserved() {
    return progressing(
        "has not been seen by its controller in its present version. If that lasts, check that the controller runs.");
  }

  Verdict readyIf(boolean ready, String otherwise) {
    return ready ? Verdict.READY : progressing(otherwise);
  }

  Verdict progressing(String text) {
    return State.PROGRESSING.of(ref, text);
  }

  Verdict stuck(String text) {
    return State.STUCK.of(ref, text);
  }
}
