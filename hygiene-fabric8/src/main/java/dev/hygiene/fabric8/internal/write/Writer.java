package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.rollout.PodTemplates;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.internal.model.ObjectRef;
import dev.hygiene.fabric8.internal.rollout.Rollout;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way into this package: one method for each verb of the public API. Safe across threads. */
public final class Writer {
  private final Context context;
  private final Applier applier;
  private final Undeclared undeclared;
  private final StatusWriter statusWriter;
  private final MetadataEditor editor;

  /** Sends no request. */
  public Writer(KubernetesClient client, Settings settings) {
    this.context = new Context(client, settings);
    this.applier = new Applier(context);
    this.undeclared = new Undeclared(context);
    this.statusWriter = new StatusWriter(context, applier, undeclared);
    this.editor = new MetadataEditor(context);
  }

  /** What an apply would do. It leaves no receipt, so asking never changes a later answer. */
  public Drift drift(
      HasMetadata desired, @Nullable HasMetadata live, @Nullable RestartInputs inputs) {
    Intent intent = intent(desired, live, inputs);
    Masks masks = context.settings.masksFor(intent.ref);
    if (live == null) {
      return new Drift(
          List.of(masks.show(Difference.at(Path.ROOT, Change.Kind.ADDED), null)),
          RestartDecision.NONE);
    }
    Judge.Verdict verdict = context.judge.judge(intent, live, Applier.keyOf(intent, live), false);
    if (verdict instanceof Judge.Quiet quiet) {
      return new Drift(List.of(), quiet.pending());
    }
    if (verdict instanceof Judge.Drifted drifted) {
      return new Drift(
          drifted.inspection().show(drifted.rollout().differences(), masks),
          drifted.rollout().preview());
    }
    Inspection inspection = Inspection.of(intent, live, context.settings, context.models);
    Rollout rollout = inspection.rollout(RestartInputs.Evidence.NONE);
    List<Difference> stale =
        List.of(Difference.at(Path.of("metadata", "resourceVersion"), Change.Kind.UNSURE));
    return new Drift(
        inspection.show(rollout.differences().isEmpty() ? stale : rollout.differences(), masks),
        rollout.preview());
  }

  /** Applies an object. */
  public <T extends HasMetadata> Report<T> apply(
      T desired, @Nullable T cached, @Nullable RestartInputs inputs) {
    Intent intent = intent(desired, cached, inputs);
    Fingerprint key = intent.ref.key("");
    Undeclared.Refused known = undeclared.current(desired, key);
    if (known != null && known.intent().equals(intent.meaning())) {
      throw new UndeclaredFieldException(
          intent.ref.toString(), known.paths(), ModelShapes.isBuiltIn(intent.type));
    }
    try {
      Report<T> report = applier.apply(intent, desired, cached);
      undeclared.forget(key);
      return report;
    } catch (UndeclaredFieldException problem) {
      undeclared.note(desired, key, intent, problem);
      throw problem;
    }
  }

  /** Applies a status. */
  public <T extends HasMetadata> Report<T> applyStatus(T live, Object status) {
    return statusWriter.write(
        live,
        requireNonNull(
            status,
            () -> ObjectRef.of(live) + ": .status is null. Pass an empty one to clear it."));
  }

  /** Stores the baseline of a workload that has none. */
  public <T extends HasMetadata> T recordBaseline(T workload, RestartInputs inputs) {
    Map<String, String> annotations =
        requireNonNullElse(workload.getMetadata().getAnnotations(), Map.of());
    String stored = annotations.get(RestartFormat.INPUTS);
    if (stored != null && !RestartFormat.isNewer(stored)) {
      return workload;
    }
    return editor
        .edit(
            workload,
            live -> {
              Map<String, Object> tree = context.models.liveTree(live, false);
              String baseline = PodTemplates.annotation(tree, RestartFormat.INPUTS);
              String hash = PodTemplates.hashOf(tree);
              if (!RestartInputs.isAdoption(baseline, hash)) {
                return Map.of();
              }
              String earlier =
                  inputs.assess(baseline, hash, context.earlierFiles.evidenceFor(live)).unrolled();
              return Map.of(
                  "annotations",
                  Map.of(RestartFormat.INPUTS, requireNonNull(earlier)),
                  "resourceVersion",
                  live.getMetadata().getResourceVersion());
            })
        .orElse(workload);
  }

  /** Adds or removes a finalizer. */
  public <T extends HasMetadata> Optional<T> finalizer(
      T resource, String finalizer, boolean wanted) {
    Optional<T> edited = editor.finalizer(resource, finalizer, wanted);
    if (edited.isEmpty() && !wanted) {
      forget(resource);
    }
    return edited;
  }

  /** Sets labels or annotations; a null value removes its key. */
  public <T extends HasMetadata> Optional<T> keys(
      T resource, String map, Map<String, @Nullable String> wanted) {
    return editor.keys(resource, map, wanted);
  }

  /** Drops all that is remembered of an object. */
  public void forget(HasMetadata object) {
    ObjectRef ref = ObjectRef.of(object);
    for (String topic : List.of("", Intent.STATUS, MetadataEditor.TOPIC)) {
      context.receipts.forget(ref.key(topic));
      undeclared.forget(ref.key(topic));
    }
    context.earlierFiles.forget(ref);
  }

  private Intent intent(
      HasMetadata desired, @Nullable HasMetadata live, @Nullable RestartInputs inputs) {
    Intent intent = Intent.ofObject(desired, inputs, context.settings, context.models);
    if (live != null) {
      intent.ref.requireSame(ObjectRef.of(live));
    }
    return intent;
  }
}
