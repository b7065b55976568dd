package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.canonical.Canonical;
import dev.hygiene.core.internal.canonical.SecretData;
import dev.hygiene.core.internal.canonical.Shape;
import dev.hygiene.core.internal.compare.Comparison;
import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Takeover;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.merge.LeftToOthers;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.rollout.PodTemplates;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.rollout.Rollout;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One intent compared with one live object, as if pending changes of ownership had been made. */
final class Inspection {
  static final Path MANAGED_FIELDS = Path.of("metadata", "managedFields");

  final DesiredAndLive pair;
  final Takeover takeover;

  /** Whether the live object could be compared at all. */
  final boolean comparable;

  private final Intent intent;
  private final List<ManagedEntry> stored;
  private final List<Difference> compared = new ArrayList<>();
  private final Map<Path, Object> emptied;
  private @Nullable OwnerIndex index;

  /** Whatever cannot be read in live counts as drift. */
  static Inspection of(Intent intent, HasMetadata live, Settings settings, Models models) {
    List<ManagedEntry> entries = Models.entries(live);
    if (entries.stream().allMatch(entry -> entry.fields() != null)) {
      try {
        return new Inspection(intent, live, entries, settings, models, true);
      } catch (IllegalArgumentException malformed) {
        return new Inspection(intent, live, List.of(), settings, models, false);
      }
    }
    return new Inspection(intent, live, List.of(), settings, models, false);
  }

  private Inspection(
      Intent intent,
      HasMetadata live,
      List<ManagedEntry> entries,
      Settings settings,
      Models models,
      boolean readable) {
    this.intent = intent;
    this.stored = entries;
    this.comparable = readable && intent.ref.apiVersion().equals(live.getApiVersion());
    Shape shape = Models.shapeOf(intent.type);
    Canonical canonical = new Canonical(intent.stamps());
    boolean withStatus = intent.isStatus() || statusIsContent(intent, entries);
    Map<String, Object> liveTree = models.liveTree(live, withStatus);

    takeover =
        new Takeover(
            intent.isSecret() ? entries.stream().map(SecretData::fold).toList() : entries,
            settings.manager(),
            intent.ref.apiVersion());
    if (!settings.predecessors().isEmpty()) {
      takeOver(
          settings,
          new DesiredAndLive(
              intent.tree(), liveTree, shape, new Owners(null, List.of()), canonical));
    }
    Owners owners = Owners.of(takeover.entries(), settings.manager(), intent.subresource);
    boolean edited = intent.isStatus() || !intent.leftToOthers.isEmpty();
    Map<String, Object> desired =
        edited ? Trees.copyMap(intent.tree()) : new LinkedHashMap<>(intent.tree());
    if (!withStatus) {
      desired.remove(Intent.STATUS);
    }
    pair = new DesiredAndLive(desired, liveTree, shape, owners, canonical);
    if (!comparable) {
      compared.add(
          Difference.at(readable ? Path.of("apiVersion") : MANAGED_FIELDS, Change.Kind.UNSURE));
      emptied = Map.of();
      return;
    }
    LeftToOthers.apply(intent.leftToOthers, pair);
    if (intent.conditions != null) {
      intent.conditions.leaveOthers(pair);
    }
    Comparison comparison = Comparison.of(pair);
    comparison.differences().stream()
        .filter(difference -> counts(difference, withStatus))
        .forEach(compared::add);
    emptied = comparison.emptied();
    if (!comparison.aliases().isEmpty()) {
      takeover.claim(comparison.aliases(), intent.subresource);
    }
    // Our field set is in the terms of the version that we applied last.
    if (entries.stream()
        .anyMatch(
            e ->
                e.isApplyOf(settings.manager(), intent.subresource)
                    && !e.apiVersion().equals(intent.ref.apiVersion()))) {
      compared.add(Difference.at(Path.of("apiVersion"), Change.Kind.UNSURE));
    }
    if (!takeover.predecessors().isEmpty()) {
      compared.add(Difference.at(MANAGED_FIELDS, Change.Kind.CLAIMED));
    }
  }

  /** What differs, before the rules on pod templates. */
  List<Difference> compared() {
    return compared;
  }

  /** See {@link Comparison#emptied}. */
  Map<Path, Object> emptied() {
    return emptied;
  }

  Rollout rollout(RestartInputs.Evidence evidence) {
    return new Rollout(pair, compared, intent.inputs, evidence);
  }

  /** Whether managedFields must be rewritten before the apply. */
  boolean movesOwnership() {
    return !takeover.entries().equals(stored);
  }

  @Nullable String lastWriter(Path path) {
    if (path.equals(MANAGED_FIELDS)) {
      return takeover.predecessors().isEmpty() ? null : String.join(", ", takeover.predecessors());
    }
    if (index == null) {
      index = indexOf(stored);
    }
    return index.lastWriter(path);
  }

  List<Change> show(List<Difference> differences, Masks masks) {
    return differences.stream()
        .map(difference -> masks.show(difference, lastWriter(difference.path())))
        .toList();
  }

  /** Our fields in a live object: which they are, their values, and the order of our list items. */
  static @Nullable Fingerprint fieldsOf(
      Intent intent, HasMetadata live, Settings settings, Models models) {
    List<ManagedEntry> entries = Models.entries(live);
    Owners owners = Owners.of(entries, settings.manager(), intent.subresource);
    if (owners.ours() == null) {
      return null;
    }
    try {
      Map<String, Object> tree = models.liveTree(live, owners.ours().field(Intent.STATUS) != null);
      // Nobody owns an empty keyed list, so only a comparison shows that one of ours has gone.
      List<String> missing =
          !intent.mayHoldEmptyList()
              ? List.of()
              : of(intent, live, settings, models).compared.stream()
                  .filter(difference -> difference.kind() == Change.Kind.ADDED)
                  .map(difference -> difference.path().toString())
                  .sorted()
                  .toList();
      return Fingerprint.ofTree(
          Arrays.asList(owners.ours().raw(), OwnedPart.of(tree, owners), missing));
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }

  private void takeOver(Settings settings, DesiredAndLive unowned) {
    takeover.from(
        settings.predecessors(),
        intent.subresource,
        (entry, path) -> PodTemplates.staysWith(entry, path, unowned, settings.filter()));
    if (!intent.isStatus() && !takeover.predecessors().isEmpty()) {
      takeover.from(settings.predecessors(), Intent.STATUS, (entry, path) -> false);
    }
  }

  private boolean counts(Difference difference, boolean withStatus) {
    if (intent.isStatus()) {
      return difference.kind() != Change.Kind.CLAIMED;
    }
    return withStatus || !Path.of(Intent.STATUS).covers(difference.path());
  }

  // Where status is a subresource, as in every built-in kind, the server ignores it in an apply.
  private static boolean statusIsContent(Intent intent, List<ManagedEntry> entries) {
    return !ModelShapes.isBuiltIn(intent.type)
        && entries.stream().noneMatch(entry -> entry.subresource().equals(Intent.STATUS));
  }

  private static OwnerIndex indexOf(List<ManagedEntry> entries) {
    try {
      return new OwnerIndex(entries);
    } catch (IllegalArgumentException malformed) {
      return new OwnerIndex(List.of());
    }
  }
}
