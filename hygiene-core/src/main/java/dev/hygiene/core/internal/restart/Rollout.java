package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.merge.StoredForm;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rules on pod templates, for one comparison: a template that means the same stays as it is
 * stored, a changed input rolls it, and a wait holds it.
 *
 * @param compared what the comparison found
 * @param template where the live object has its pod template, if it has one
 * @param hashed whether the apply has a restart hash
 * @param waits whether a roll must wait
 * @param strays fields that stand in the way of desired, so that a dry run of it would be refused
 * @param rewritten where admission has made what is stored out of this very desired, if it has
 */
public record Rollout(
    DesiredAndLive pair,
    List<Difference> compared,
    @Nullable Path template,
    RestartCheck check,
    boolean hashed,
    boolean waits,
    List<Path> strays,
    @Nullable Path rewritten) {
  /**
   * The body that creates an object.
   *
   * @param carriesHash whether its template has room for the hash
   */
  public static Map<String, Object> first(
      Map<String, Object> desired, @Nullable RestartInputs inputs, boolean carriesHash) {
    Map<String, Object> body = Trees.copyMap(desired);
    if (inputs != null) {
      annotations(body).put(RestartFormat.INPUTS, inputs.annotation());
      Path template = PodTemplates.find(body);
      if (template != null && carriesHash) {
        annotations(Trees.map(template.valueIn(body))).put(RestartFormat.HASH, inputs.value());
      }
    }
    return body;
  }

  /** Whether the path is that of one of the two annotations that these rules write. */
  public static boolean isRestartAnnotation(Path path) {
    return path.name().equals(RestartFormat.INPUTS) || path.name().equals(RestartFormat.HASH);
  }

  /** Why a write is needed; empty if none is. */
  public List<Difference> differences() {
    List<Difference> differences = new ArrayList<>(compared);
    differences.removeIf(difference -> holds(difference.path()));
    if (template != null && inputsRoll()) {
      differences.add(
          Difference.between(
              PodTemplates.hashIn(template), storedHash(), requireNonNull(check.roll()).hash()));
    }
    String stored = PodTemplates.annotation(pair.live(), RestartFormat.INPUTS);
    if (hashed && !Objects.equals(stored, baseline())) {
      differences.add(Difference.between(Workload.BASELINE, stored, baseline()));
    }
    return differences;
  }

  /** The differences that would roll the pods, whether or not a wait holds them back. */
  public List<Difference> templateChanges() {
    return compared.stream()
        .filter(change -> change.kind().altersValue() && isInTemplate(template, change.path()))
        .toList();
  }

  /** Whether a wait leaves any difference unmended, if only one of ownership. */
  public boolean holdsAny() {
    return compared.stream().anyMatch(difference -> holds(difference.path()));
  }

  /** Whether the path is in a pod template that must not be touched for now. */
  public boolean holds(Path path) {
    return waits && isInTemplate(template, path);
  }

  /** Whether the path is in the pod template or, as without field sets, above it. */
  public static boolean isInTemplate(@Nullable Path template, Path path) {
    return template != null && (template.covers(path) || path.covers(template));
  }

  /**
   * The body whose dry run shows whether the template really changes; null if nothing depends on
   * that. A false alarm must never be what rolls pods, or what is reported as pending.
   *
   * @param matters whether the caller has a reason of its own to know
   */
  public @Nullable Map<String, Object> question(boolean matters) {
    if (templateChanges().isEmpty() || hasStrayInTemplate()) {
      return null;
    }
    Map<String, Object> kept = kept();
    if (!waits && (inputsRoll() || (!matters && kept.equals(rolled(kept))))) {
      return null;
    }
    return strays.isEmpty()
        ? kept
        : with(ourPart(), requireNonNull(template), template.valueIn(kept));
  }

  /**
   * Whether the write is known to roll the pods.
   *
   * @param dryRun the answer to the {@link #question}, if there is one yet
   */
  public boolean isCertain(@Nullable Map<String, Object> dryRun) {
    return !waits
        && (inputsRoll() || hasStrayInTemplate() || (dryRun != null && templateDiffersIn(dryRun)));
  }

  private boolean hasStrayInTemplate() {
    return strays.stream().anyMatch(path -> isInTemplate(template, path));
  }

  /** Whether another state of the object has another pod template than the live one. */
  public boolean templateDiffersIn(Map<String, Object> other) {
    return template != null
        && !Objects.equals(template.valueIn(other), template.valueIn(pair.live()));
  }

  /** What to apply. */
  public Map<String, Object> body(boolean templateChanges) {
    Map<String, Object> kept = kept();
    if (template != null && waits) {
      return with(kept, template, template.valueIn(ourPart()));
    }
    return template != null && (templateChanges || inputsRoll()) ? rolled(kept) : kept;
  }

  /** Whether the inputs change the template in this write. */
  public boolean inputsRoll() {
    return !waits && check.due();
  }

  private @Nullable String baseline() {
    return inputsRoll() ? requireNonNull(check.roll()).baseline() : check.baseline();
  }

  /** Desired, with whatever means the same in its stored form. */
  private Map<String, Object> kept() {
    DesiredAndLive copy = pair.copy();
    String baseline = baseline();
    boolean byHand =
        !hashed && PodTemplates.annotation(copy.desired(), RestartFormat.INPUTS) != null;
    if (baseline != null && !byHand) {
      annotations(copy.desired()).put(RestartFormat.INPUTS, baseline);
    }
    if (template != null) {
      StoredForm.keep(copy);
    }
    return rewritten == null
        ? copy.desired()
        : with(copy.desired(), rewritten, rewritten.valueIn(ourPart()));
  }

  private Map<String, Object> ourPart() {
    return Trees.map(OwnedPart.of(pair.live(), pair.owners()));
  }

  /** The same, with the author's own template. */
  private Map<String, Object> rolled(Map<String, Object> kept) {
    Map<String, Object> next =
        Trees.copyMap(Trees.map(requireNonNull(template).valueIn(pair.desired())));
    RestartCheck.Roll roll = check.roll();
    String hash = roll == null ? PodTemplates.hashOf(kept) : roll.hash();
    if (hash != null) {
      annotations(next).put(RestartFormat.HASH, hash);
    }
    Map<String, Object> body = with(kept, template, next.isEmpty() ? null : next);
    if (roll != null) {
      annotations(body).put(RestartFormat.INPUTS, roll.baseline());
    }
    return body;
  }

  private @Nullable String storedHash() {
    return PodTemplates.hashOf(pair.live());
  }

  private static Map<String, Object> with(
      Map<String, Object> body, Path place, @Nullable Object replacement) {
    Map<String, Object> result = Trees.copyMap(body);
    if (replacement == null) {
      Trees.map(place.parent().valueIn(result)).remove(place.name());
    } else {
      String[] names =
          place.parent().steps().stream()
              .map(step -> ((Step.Field) step).name())
              .toArray(String[]::new);
      Trees.open(result, names).put(place.name(), replacement);
    }
    return result;
  }

  private static Map<String, Object> annotations(Map<String, Object> object) {
    return Trees.open(object, "metadata", "annotations");
  }

  @Override
  public String toString() {
    return "Rollout";
  }
}
