package dev.hygiene.core.internal.report;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.canonical.SecretData;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The one gate between stored values and anything that people see. */
public record Masks(List<Path> patterns) {
  private static final List<Path> OF_SECRETS =
      List.of(Path.of("data").child(new Step.Any()), Path.of("stringData").child(new Step.Any()));

  /** A copy of the whole manifest, which holds whatever is masked in it. */
  private static final Path LAST_APPLIED =
      Path.of("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration");

  /** These masks, and those that an object of this kind always needs. */
  public Masks forKind(String apiVersion, String kind) {
    List<Path> all = new ArrayList<>(patterns);
    if (SecretData.isSecret(apiVersion, kind)) {
      all.addAll(OF_SECRETS);
    }
    if (!all.isEmpty()) {
      all.add(LAST_APPLIED);
    }
    return new Masks(all);
  }

  /** The difference as it may be shown. */
  public Change show(Difference difference, @Nullable String lastWriter) {
    Path path = difference.path();
    return new Change(
        show(path),
        difference.kind(),
        show(path, difference.live()),
        show(path, difference.desired()),
        lastWriter);
  }

  /** The path as it may be shown: keys and set members beneath a mask are values too. */
  public FieldPath show(Path path) {
    Path shown = path;
    for (Path pattern : patterns) {
      if (pattern.mayCover(shown)) {
        shown = shown.prefix(pattern.size());
        shown =
            shown.name().isEmpty() && shown.steps().get(shown.size() - 1) instanceof Step.Member
                ? shown.parent()
                : shown;
      }
    }
    return FieldPath.parse(shown.toString());
  }

  /** An unmodifiable copy of the value at the path, with masked parts replaced. */
  public @Nullable Object show(Path path, @Nullable Object value) {
    return hide(
        value,
        path.size(),
        patterns.stream().filter(p -> p.prefix(path.size()).mayCover(path)).toList());
  }

  /** Whether any part of the object is masked. */
  public boolean hideAnyOf(Map<String, Object> object) {
    return !object.equals(show(Path.ROOT, object));
  }

  private static @Nullable Object hide(@Nullable Object value, int depth, List<Path> open) {
    if (value != null && open.stream().anyMatch(pattern -> pattern.size() <= depth)) {
      return Change.MASKED;
    }
    if (value instanceof Map) {
      Map<String, Object> shown = new LinkedHashMap<>();
      for (var entry : Trees.map(value).entrySet()) {
        Step field = new Step.Field(entry.getKey());
        shown.put(
            entry.getKey(),
            hide(
                entry.getValue(),
                depth + 1,
                following(open, depth, step -> step instanceof Step.Any || step.equals(field))));
      }
      return Collections.unmodifiableMap(shown);
    }
    if (value instanceof List<?> list) {
      List<Object> shown = new ArrayList<>();
      for (Object item : list) {
        int index = shown.size();
        shown.add(
            hide(item, depth + 1, following(open, depth, step -> Path.selects(step, index, item))));
      }
      return Collections.unmodifiableList(shown);
    }
    // A mask on all parts of a value also covers one that was given without parts by mistake.
    boolean allParts =
        open.stream()
            .anyMatch(
                pattern ->
                    pattern.steps().stream().skip(depth).allMatch(Step.Any.class::isInstance));
    return value != null && allParts ? Change.MASKED : value;
  }

  private static List<Path> following(List<Path> open, int depth, Predicate<Step> taken) {
    return open.isEmpty()
        ? open
        : open.stream().filter(pattern -> taken.test(pattern.steps().get(depth))).toList();
  }
}
