package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.plan.Receipts;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.internal.model.ObjectRef;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a status, less the fields that the installed CRD lacks. */
final class StatusWriter {
  private final Context context;
  private final Applier applier;
  private final Undeclared undeclared;

  StatusWriter(Context context, Applier applier, Undeclared undeclared) {
    this.context = context;
    this.applier = applier;
    this.undeclared = undeclared;
  }

  <T extends HasMetadata> Report<T> write(T live, Object status) {
    ObjectRef ref = ObjectRef.of(live);
    Fingerprint key = ref.key(Intent.STATUS);
    Map<String, Object> body =
        context.models.parse(context.models.json(ref, Map.of(Intent.STATUS, status)));
    SharedConditions conditions =
        new SharedConditions(
            SharedConditions.in(body).isEmpty()
                ? List.of()
                : SharedConditions.in(context.models.liveTree(live, true)),
            !Receipts.isAhead(context.receipts.get(key), Judge.versionOf(live)));
    Undeclared.Refused known = undeclared.current(live, key);
    try {
      Report<T> report = write(live, body, conditions, known == null ? List.of() : known.paths());
      if (known == null) {
        undeclared.forget(key);
      }
      return report;
    } catch (UndeclaredFieldException first) {
      // An apply names one such field at a time, so one dry run finds them all.
      Intent whole = Intent.ofStatus(live, body, conditions, context.settings, context.models);
      Set<Path> missing = new LinkedHashSet<>();
      try {
        Undeclared.collect(Path.ROOT, body, context.requests.storable(live, body), missing);
      } catch (KubernetesClientException e) {
        throw new Refusal(e).explain(whole, null, context.settings.masksFor(ref));
      }
      if (missing.isEmpty()) {
        throw first;
      }
      List<FieldPath> paths =
          missing.stream().map(path -> FieldPath.parse(path.toString())).toList();
      undeclared.note(
          live,
          key,
          whole,
          new UndeclaredFieldException(ref.toString(), paths, ModelShapes.isBuiltIn(whole.type)));
      return write(live, body, conditions, paths);
    }
  }

  private <T extends HasMetadata> Report<T> write(
      T live, Map<String, Object> body, SharedConditions conditions, List<FieldPath> without) {
    Map<String, Object> declared = without.isEmpty() ? body : Trees.copyMap(body);
    without.forEach(path -> Undeclared.remove(declared, Path.parse(path.toString()).steps()));
    Intent intent = Intent.ofStatus(live, declared, conditions, context.settings, context.models);
    return applier.apply(intent, live, live).withUndeclared(without);
  }
}
