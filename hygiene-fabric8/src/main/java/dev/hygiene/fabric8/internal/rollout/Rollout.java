package dev.hygiene.fabric8.internal.rollout;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.merge.StoredForm;
import dev.hygiene.core.internal.rollout.PodTemplates;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rules on pod templates, for one comparison: a template that means the same stays as it is
 * stored, a changed input rolls it, and a pause holds it.
 */
public final class Rollout {
  private static final Path BASELINE = Path.of("metadata", "annotations", RestartFormat.INPUTS);

  private final DesiredAndLive pair;
  private final @Nullable RestartInputs inputs;
  private final @Nullable Path template;
  private final boolean paused;
  private final RestartInputs.Assessment assessment;
  private final List<Difference> templateChanges = new ArrayList<>();
  private final List<Difference> differences = new ArrayList<>();

  /**
   * What to send.
   *
   * @param restart what follows for the pods if the server stores the body as it is
   */
  public record Plan(Map<String, Object> body, RestartDecision restart) {
    @Override
    public String toString() {
      return restart.toString();
    }
  }

  /** Applies the rules to what a comparison of the pair found. */
  public Rollout(
      DesiredAndLive pair,
      List<Difference> compared,
      @Nullable RestartInputs inputs,
      RestartInputs.Evidence evidence) {
    this.pair = pair;
    this.inputs = inputs;
    this.template = PodTemplates.find(pair.live());
    this.paused = inputs != null && inputs.paused();
    for (Difference difference : compared) {
      boolean inTemplate = isInTemplate(difference.path());
      if (inTemplate && difference.kind().altersValue()) {
        templateChanges.add(difference);
      }
      if (!(inTemplate && paused)) {
        differences.add(difference);
      }
    }
    String stored = PodTemplates.annotation(pair.live(), RestartFormat.INPUTS);
    String hash = PodTemplates.hashOf(pair.live());
    assessment =
        inputs == null
            ? new RestartInputs.Assessment(List.of(), stored)
            : inputs.assess(stored, hash, evidence);
    if (template != null && inputsRoll()) {
      differences.add(
          Difference.between(
              template.field("metadata").field("annotations").field(RestartFormat.HASH),
              hash,
              nextHash()));
    }
    if (!Objects.equals(stored, baseline())) {
      differences.add(Difference.between(BASELINE, stored, baseline()));
    }
  }

  /** The body that creates an object. */
  public static Map<String, Object> first(
      Map<String, Object> desired, @Nullable RestartInputs inputs) {
    Map<String, Object> body = Trees.copyMap(desired);
    if (inputs != null) {
      annotate(body, RestartFormat.INPUTS, inputs.annotation());
      Path template = PodTemplates.find(body);
      if (template != null) {
        annotate(Trees.map(template.valueIn(body)), RestartFormat.HASH, inputs.value());
      }
    }
    return body;
  }

  /** Why a write is needed; empty if none is. */
  public List<Difference> differences() {
    return differences;
  }

  /** Whether a pause holds back changes to the template, which only the server can confirm. */
  public boolean holdsTemplateChanges() {
    return paused && !templateChanges.isEmpty();
  }

  /** Whether the path is in a pod template that must not be touched for now. */
  public boolean holds(Path path) {
    return paused && isInTemplate(path);
  }

  /** The decision, taking every difference in the template as real. */
  public RestartDecision preview() {
    return decision(true);
  }

  /**
   * Chooses the body.
   *
   * @param dryRun gives the tree that the server would store for a body
   */
  public Plan plan(UnaryOperator<Map<String, Object>> dryRun) {
    DesiredAndLive copy = pair.copy();
    Map<String, Object> kept = copy.desired();
    if (inputs != null && baseline() != null) {
      annotate(kept, RestartFormat.INPUTS, requireNonNull(baseline()));
    }
    if (template == null) {
      return new Plan(kept, preview());
    }
    StoredForm.keep(copy);
    Map<String, Object> rolled = withTemplate(kept, nextTemplate());
    // A false alarm must never be what rolls pods, so where the bodies differ the server decides.
    boolean changed =
        !templateChanges.isEmpty()
            && ((!paused && (inputsRoll() || kept.equals(rolled)))
                || templateDiffers(dryRun.apply(kept)));
    if (paused) {
      Owners owners = pair.owners();
      for (Step step : template.steps()) {
        owners = owners.field(((Step.Field) step).name());
      }
      return new Plan(
          withTemplate(kept, OwnedPart.of(template.valueIn(pair.live()), owners)),
          decision(changed));
    }
    return new Plan(changed || inputsRoll() ? rolled : kept, decision(changed));
  }

  /** The plan's decision, corrected by what the server stored. */
  public RestartDecision outcome(Plan plan, Map<String, Object> stored) {
    return template == null || paused || templateDiffers(stored)
        ? plan.restart()
        : RestartDecision.NONE;
  }

  /**
   * Whether the decision is still to be acted on after the write: by lifting a pause, or by
   * deleting a pod.
   */
  public boolean leavesPending() {
    return template == null || paused;
  }

  private boolean isInTemplate(Path path) {
    // Without field sets, a difference may be reported for all of .spec at once.
    return template != null && (template.covers(path) || path.covers(template));
  }

  private boolean inputsRoll() {
    return !paused && !assessment.reasons().isEmpty();
  }

  private @Nullable String baseline() {
    return inputs != null && template != null && !paused
        ? inputs.annotation()
        : assessment.unrolled();
  }

  private RestartDecision decision(boolean templateChanged) {
    List<String> reasons = new ArrayList<>(assessment.reasons());
    if (templateChanged && !templateChanges.isEmpty()) {
      reasons.add(
          "pod template changed at "
              + Text.list(
                  templateChanges.stream()
                      .map(change -> withoutMembers(change.path()))
                      .distinct()
                      .toList(),
                  ", "));
    }
    return reasons.isEmpty() ? RestartDecision.NONE : new RestartDecision(reasons, paused);
  }

  private boolean templateDiffers(Map<String, Object> stored) {
    Path place = requireNonNull(template);
    return !Objects.equals(place.valueIn(stored), place.valueIn(pair.live()));
  }

  private @Nullable Object nextTemplate() {
    Map<String, Object> next =
        Trees.copyMap(Trees.map(requireNonNull(template).valueIn(pair.desired())));
    if (inputs != null) {
      annotate(next, RestartFormat.HASH, nextHash());
    }
    return next.isEmpty() ? null : next;
  }

  // The baseline can move without a roll, so a changed input may lead back to the stored hash.
  private String nextHash() {
    String value = requireNonNull(inputs).value();
    return inputsRoll() && value.equals(PodTemplates.hashOf(pair.live())) ? value + ".1" : value;
  }

  private Map<String, Object> withTemplate(Map<String, Object> body, @Nullable Object replacement) {
    Path place = requireNonNull(template);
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

  // A set's members are values, and reasons never hold values.
  private static Path withoutMembers(Path path) {
    return path.size() > 0 && path.steps().get(path.size() - 1) instanceof Step.Member
        ? path.parent()
        : path;
  }

  private static void annotate(Map<String, Object> object, String key, String value) {
    Trees.open(object, "metadata", "annotations").put(key, value);
  }
}
