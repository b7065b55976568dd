package dev.hygiene.fabric8.internal.send;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.DesiredStatus;
import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.server.Refusal;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a status, leaving out the fields that the installed CRD does not declare. */
record StatusWriter(Wiring wiring, Sender sender, UndeclaredFields undeclared) {
  /**
   * Writes the status. If the server refuses undeclared fields, it is written again without them.
   *
   * @param status the call's intent
   */
  <T extends HasMetadata> ApplyResult<T> write(Call<T> call, DesiredStatus status) {
    UndeclaredFields.Refused known = undeclared.current(call);
    try {
      ApplyResult<T> result = write(call, status, known == null ? List.of() : known.paths());
      if (known == null) {
        undeclared.forget(call.key(), true);
      }
      return result;
    } catch (UndeclaredFieldException first) {
      // The error of an apply names only one undeclared field. A merge patch silently drops all of
      // them, so its dry run shows the whole set.
      Map<String, Object> body = status.snapshot().tree();
      Patch merge = new Patch(Patch.Type.MERGE, DesiredStatus.STATUS, body, false);
      Set<Path> missing = new LinkedHashSet<>();
      collectDropped(Path.ROOT, body, dryRun(call, merge).content(true), missing);
      if (missing.isEmpty()) {
        throw first;
      }
      List<FieldPath> paths =
          missing.stream().map(path -> FieldPath.parse(path.toString())).toList();
      undeclared.recordRefusal(
          call,
          null,
          new UndeclaredFieldException(call.ref().toString(), paths, status.target().builtIn()));
      return write(call, status, paths);
    }
  }

  private <T extends HasMetadata> ApplyResult<T> write(
      Call<T> call, DesiredStatus status, List<FieldPath> without) {
    if (without.isEmpty()) {
      return sender.send(call, ApplyContext.PLAIN);
    }
    Map<String, Object> body = status.snapshot().tree();
    without.forEach(path -> remove(body, Path.parse(path.toString()).steps()));
    Intent declared =
        new DesiredStatus(
            status.target(),
            FlatTree.of(body),
            status.seen(),
            status.fieldOptions(),
            status.partial());
    ApplyResult<T> result = sender.send(call.with(declared), ApplyContext.PLAIN);
    return ApplyResults.with(result, result.outcome(), without);
  }

  /**
   * The reply is read as a generic object, because the author's class may fill in values for the
   * fields that the server drops.
   */
  private Copy dryRun(Call<?> call, Patch patch) {
    Copy cached = requireNonNull(call.cached());
    try {
      return wiring
          .server()
          .dryRunPatch(
              call.ref(),
              wiring.models().named(call.ref(), GenericKubernetesResource.class),
              patch,
              cached);
    } catch (KubernetesClientException e) {
      throw new Refusal(e)
          .explain(
              wiring.settings().options(),
              call.intent(),
              cached,
              new Decision.NeedsDryRun(patch, List.of()));
    }
  }

  /**
   * Finds the fields of a body that the server dropped. A path through a list stands for all its
   * items.
   */
  private static void collectDropped(
      Path path, @Nullable Object sent, @Nullable Object kept, Set<Path> missing) {
    for (var field : Trees.map(sent).entrySet()) {
      Path child = path.field(field.getKey());
      if (field.getValue() != null && !Trees.map(kept).containsKey(field.getKey())) {
        missing.add(child);
      } else {
        collectDropped(child, field.getValue(), Trees.map(kept).get(field.getKey()), missing);
      }
    }
    for (int i = 0; i < Math.min(Trees.list(sent).size(), Trees.list(kept).size()); i++) {
      collectDropped(
          path.child(new Step.Any()), Trees.list(sent).get(i), Trees.list(kept).get(i), missing);
    }
  }

  /** Removes what {@link #collectDropped} found, in place. */
  private static void remove(@Nullable Object tree, List<Step> steps) {
    List<Step> rest = steps.subList(1, steps.size());
    if (!(steps.get(0) instanceof Step.Field field)) {
      Trees.list(tree).forEach(item -> remove(item, rest));
    } else if (rest.isEmpty()) {
      Trees.map(tree).remove(field.name());
    } else {
      remove(Trees.map(tree).get(field.name()), rest);
    }
  }
}
