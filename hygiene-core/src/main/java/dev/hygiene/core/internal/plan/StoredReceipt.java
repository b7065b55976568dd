package dev.hygiene.core.internal.plan;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.stored.ReceiptAnnotation;
import dev.hygiene.core.internal.stored.ReceiptAnnotation.Scope;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The receipt that outlives the operator: an annotation which says that the server made our stored
 * fields out of this very desired state. docs/what-the-server-adds.md specifies it. It is stored on
 * clusters, so any change to its digests may restart users' pods.
 */
record StoredReceipt(Options options, Desired desired, Copy live, ThreeWayDiff diff) {

  /**
   * A comparison in the light of the receipt.
   *
   * @param differences those that it does not explain
   * @param keptPods the pods' part of the object, if a write must send that as it is stored
   * @param explained the paths of the others
   */
  record Verdict(List<Difference> differences, @Nullable Path keptPods, List<Path> explained) {}

  Verdict verdict() {
    String stored = stored();
    if (stored == null || !diff.readable()) {
      return new Verdict(diff.differences(), null, List.of());
    }
    List<Difference> left = new ArrayList<>(diff.differences());
    Path keptPods = null;
    List<Path> explained = new ArrayList<>();
    Masks now = options.masksFor(desired);
    for (Scope scope : Scope.values()) {
      String part = scope.partIn(stored);
      // A receipt from before credentials were masked by default has them in its digests.
      Masks masks =
          Stream.of(now, now.withoutCredentials())
              .filter(tried -> part != null && part.equals(part(scope, tried)))
              .findFirst()
              .orElse(null);
      if (masks != null) {
        Predicate<Difference> isRewrite = isRewriteIn(scope, masks);
        left.stream().filter(isRewrite).map(Difference::path).forEach(explained::add);
        boolean explains = left.removeIf(isRewrite);
        if (scope == Scope.PODS
            && explains
            && left.stream().noneMatch(isIn(scope).and(other -> other.kind().altersValue()))) {
          keptPods = pods();
        }
      } else if (part != null && left.stream().noneMatch(isIn(scope))) {
        // Were it left, it would hide the way back to the earlier desired state.
        left.add(Difference.at(annotation(), Change.Kind.UNSURE));
      }
    }
    return new Verdict(left, keptPods, explained);
  }

  /**
   * For the reply to an apply, the change to the annotation that it calls for, or null.
   *
   * @param held whether a wait has kept desired's pod template from being sent
   */
  @Nullable Difference update(boolean held) {
    String stored = stored();
    List<String> parts = new ArrayList<>();
    for (Scope scope : Scope.values()) {
      if (scope == Scope.PODS && held) {
        Optional.ofNullable(stored).map(scope::partIn).ifPresent(parts::add);
      } else if (diff.differences().stream()
          .filter(this::isNoDefault)
          .anyMatch(isRewriteIn(scope, options.masksFor(desired)))) {
        parts.add(part(scope, options.masksFor(desired)));
      }
    }
    String wanted = ReceiptAnnotation.format(parts);
    return desired.isStatus() || Objects.equals(stored, wanted)
        ? null
        : Difference.between(annotation(), stored, wanted);
  }

  /** Without a schema, what has been added to a custom resource may be a mere default. */
  private boolean isNoDefault(Difference difference) {
    return difference.desired() != null || desired.target().builtIn() || desired.schema().exists();
  }

  /** A receipt speaks only of values that we own and that its digests cover. */
  private Predicate<Difference> isRewriteIn(Scope scope, Masks masks) {
    if (diff.differences().isEmpty()) {
      return difference -> false;
    }
    OwnerIndex owners = OwnerIndex.ofReadable(live.managedFields());
    return isIn(scope)
        .and(difference -> isOfUnmaskedValue(difference, masks))
        .and(
            difference ->
                owners.owners(difference.path()).stream()
                    .anyMatch(entry -> entry.isApplyOf(options.manager(), Intent.OBJECT)))
        // What a schema fills in is for the schema to say, since its CRD may be upgraded.
        .and(difference -> desired.target().builtIn() || difference.kind() != Change.Kind.REMOVED);
  }

  private boolean isOfUnmaskedValue(Difference difference, Masks masks) {
    Path path = difference.path();
    Object stored =
        difference.kind() == Change.Kind.REORDERED
            ? path.valueIn(diff.pair().live())
            : difference.live();
    return (stored != null || difference.desired() != null)
        && Objects.equals(masks.show(path, stored), stored)
        && Objects.equals(masks.show(path, difference.desired()), difference.desired());
  }

  private Predicate<Difference> isIn(Scope scope) {
    Path pods = pods();
    return difference ->
        !difference.path().prefix(1).name().equals(DesiredStatus.STATUS)
            && (pods != null && pods.covers(difference.path())) == (scope == Scope.PODS);
  }

  /** Masked values never reach a digest, so none can be guessed from it. */
  private String part(Scope scope, Masks masks) {
    DesiredAndLive pair = diff.pair();
    Object wanted = cut(masks.show(Path.ROOT, pair.desired()), scope);
    Object ours =
        cut(OwnedPart.withRepeats(masks.show(Path.ROOT, pair.live()), pair.owners()), scope);
    return scope.part(live.uid(), wanted, ours);
  }

  private @Nullable Object cut(@Nullable Object object, Scope scope) {
    Canonical stampless = new Canonical(desired.under(null).stamps());
    Map<String, Object> tree = Trees.map(stampless.of(Path.ROOT, Trees.map(object), Shape.UNKNOWN));
    tree.remove(DesiredStatus.STATUS);
    Path pods = pods();
    Object ofPods =
        pods == null ? null : Trees.map(pods.parent().valueIn(tree)).remove(pods.name());
    return scope == Scope.PODS ? ofPods : tree;
  }

  private @Nullable Path pods() {
    return PodTemplates.podsOf(diff.pair().live());
  }

  private Path annotation() {
    return ReceiptAnnotation.pathOf(options.manager());
  }

  private @Nullable String stored() {
    return desired.isStatus()
        ? null
        : ReceiptAnnotation.in(
            Trees.map(Trees.get(diff.pair().live(), "metadata", "annotations")), options.manager());
  }

  @Override
  public String toString() {
    return "StoredReceipt";
  }
}
