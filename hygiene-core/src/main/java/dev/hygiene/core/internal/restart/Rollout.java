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
 * Chooses the pod template and the restart annotations that one apply sends. Any change to a
 * template rolls the pods, so there are three cases:
 *
 * <ul>
 *   <li>Nothing that matters to the pods has changed. The template is sent as it is stored.
 *   <li>The template or an input has changed. Desired's template is sent, with the new restart
 *       hash.
 *   <li>The roll must wait. Our fields of the live template are sent, whatever desired says.
 * </ul>
 *
 * <p>For example, desired has more replicas than the live Deployment, and a newer stamp on its
 * template. The body has the new replicas and the old stamp, so nothing rolls. If a ConfigMap has
 * changed too, the body has the new stamp, hash and baseline. During a pause it has the new
 * replicas and the live template.
 *
 * @param compared the differences between desired and live
 * @param template where the live object has its pod template, if it has one
 * @param hashed whether the apply has a restart hash
 * @param waits whether a roll must wait
 * @param strays fields that must be removed first, since the server would refuse desired beside
 *     them, even in a dry run
 * @param keptPods the pods' part of the object, if a stored receipt shows that admission made its
 *     live value from this same desired state. It is then sent as it is stored
 */
public record Rollout(
    DesiredAndLive pair,
    List<Difference> compared,
    @Nullable Path template,
    RestartCheck check,
    boolean hashed,
    boolean waits,
    List<Path> strays,
    @Nullable Path keptPods) {
  /**
   * The body that creates an object.
   *
   * @param carriesHash whether the kind allows annotations on its pod template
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

  /** Whether the path is that of the restart-inputs or the restart-hash annotation. */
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

  /**
   * Whether a waiting roll leaves any difference unfixed, even one that is only about field
   * ownership.
   */
  public boolean holdsAny() {
    return compared.stream().anyMatch(difference -> holds(difference.path()));
  }

  /** Whether the path is in a pod template that must not change because its roll waits. */
  public boolean holds(Path path) {
    return waits && isInTemplate(template, path);
  }

  /**
   * Whether the path is inside the pod template or contains it. A difference can be reported above
   * the template when managedFields are not available.
   */
  public static boolean isInTemplate(@Nullable Path template, Path path) {
    return template != null && (template.covers(path) || path.covers(template));
  }

  /**
   * The body for a dry run that shows whether the template really changes; null if no decision
   * depends on that. A difference may only be a webhook's rewrite, and must then neither roll the
   * pods nor be reported as a pending roll.
   *
   * @param matters whether the caller needs the answer even if the body to send does not depend on
   *     it
   */
  public @Nullable Map<String, Object> question(boolean matters) {
    if (templateChanges().isEmpty() || removesFromTemplate()) {
      return null;
    }
    Map<String, Object> notRolling = notRolling();
    if (!waits && (inputsRoll() || (!matters && notRolling.equals(rolling(notRolling))))) {
      return null;
    }
    return strays.isEmpty()
        ? notRolling
        : with(ownedByUs(), requireNonNull(template), template.valueIn(notRolling));
  }

  /**
   * Whether the write is known to roll the pods.
   *
   * @param dryRun the server's reply to the {@link #question}; null if it has not been sent
   */
  public boolean isCertain(@Nullable Map<String, Object> dryRun) {
    return !waits
        && (inputsRoll() || removesFromTemplate() || (dryRun != null && templateDiffersIn(dryRun)));
  }

  private boolean removesFromTemplate() {
    return strays.stream().anyMatch(path -> isInTemplate(template, path));
  }

  /** Whether another state of the object has another pod template than the live one. */
  public boolean templateDiffersIn(Map<String, Object> other) {
    return template != null
        && !Objects.equals(template.valueIn(other), template.valueIn(pair.live()));
  }

  public Map<String, Object> body(boolean templateChanges) {
    Map<String, Object> notRolling = notRolling();
    if (template != null && waits) {
      return with(notRolling, template, template.valueIn(ownedByUs()));
    }
    return template != null && (templateChanges || inputsRoll()) ? rolling(notRolling) : notRolling;
  }

  /** Whether this write rolls the pods because an input has changed. */
  public boolean inputsRoll() {
    return !waits && check.due();
  }

  private @Nullable String baseline() {
    return inputsRoll() ? requireNonNull(check.roll()).baseline() : check.baseline();
  }

  /**
   * Desired, with the baseline, and with the stored form of every template value that means the
   * same.
   */
  private Map<String, Object> notRolling() {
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
    return keptPods == null
        ? copy.desired()
        : with(copy.desired(), keptPods, keptPods.valueIn(ownedByUs()));
  }

  private Map<String, Object> ownedByUs() {
    return Trees.map(OwnedPart.of(pair.live(), pair.owners()));
  }

  /** The given body with desired's own template, and the restart annotations for a roll. */
  private Map<String, Object> rolling(Map<String, Object> notRolling) {
    Map<String, Object> next =
        Trees.copyMap(Trees.map(requireNonNull(template).valueIn(pair.desired())));
    RestartCheck.Roll roll = check.roll();
    String hash = roll == null ? PodTemplates.hashOf(notRolling) : roll.hash();
    if (hash != null) {
      annotations(next).put(RestartFormat.HASH, hash);
    }
    Map<String, Object> body = with(notRolling, template, next.isEmpty() ? null : next);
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
