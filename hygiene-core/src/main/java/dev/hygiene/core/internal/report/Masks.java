package dev.hygiene.core.internal.report;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.schema.SecretData;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hides secret values. Every path and value from an object passes through here before it is shown.
 *
 * <p>For example, with the pattern {@code .spec.users}, a change to {@code
 * .spec.users[name=bob].role} is shown at {@code .spec.users} with masked values, since an item's
 * key is a value too.
 *
 * @param shape the shape of a built-in kind. If anything is masked, so is any field that the kind
 *     does not have, because it may be a masked field that is misspelt
 * @param credentials whether to mask values that look like a {@linkplain Credentials credential}
 */
public record Masks(List<Path> patterns, Shape shape, boolean credentials) {
  /** Masks only the restart annotations, whose digests are never shown. */
  private static final Masks DIGESTS = new Masks(List.of(), Shape.UNKNOWN, false);

  private static final Path ANNOTATIONS = Path.of("metadata", "annotations");
  private static final List<Path> OF_SECRETS =
      Stream.of(Path.of("data"), Path.of("stringData"), ANNOTATIONS)
          .map(map -> map.child(new Step.Any()))
          .toList();

  /** Annotations in which tools keep the manifest that they applied, some of them compressed. */
  private static final Pattern MANIFEST_KEY =
      Pattern.compile(
          "last-(applied|handled)|^kapp\\.k14s\\.io/original|^objectset\\.rio\\.cattle\\.io/applied$");

  /** Recognises a copy of a manifest by its text, under any other annotation. */
  private static final Pattern MANIFEST_TEXT = Pattern.compile("\\b(apiVersion|spec|data)\"?:");

  /** Masks the author's patterns, and credentials. */
  public static Masks of(List<Path> patterns) {
    return new Masks(List.copyOf(patterns), Shape.UNKNOWN, true);
  }

  /** These masks, without the masking of what only looks like a credential. */
  public Masks withoutCredentials() {
    return new Masks(patterns, shape, false);
  }

  /** These masks, and those that an object of this kind always needs. */
  public Masks forKind(String apiVersion, String kind, Shape builtIn) {
    if (patterns.isEmpty() && !SecretData.isSecret(apiVersion, kind)) {
      return this;
    }
    List<Path> all = new ArrayList<>(patterns);
    if (SecretData.isSecret(apiVersion, kind)) {
      all.addAll(OF_SECRETS);
    }
    return new Masks(all, builtIn, credentials);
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

  /**
   * The path as it may be shown. It is cut off at a mask, because map keys, item keys and set
   * members beneath one are secret too.
   */
  public FieldPath show(Path path) {
    Path shown = path;
    for (Path pattern : patterns) {
      if (pattern.mayCover(shown)) {
        shown = shown.prefix(pattern.size()).withoutMember();
      }
    }
    return FieldPath.parse(shown.toString());
  }

  /** An unmodifiable copy of the value at the path, with masked parts replaced. */
  public @Nullable Object show(Path path, @Nullable Object value) {
    Shape at = shape;
    for (Step step : path.steps()) {
      at = shapeOf(at, step);
    }
    return hide(
        path,
        value,
        at,
        patterns.stream().filter(p -> p.prefix(path.size()).mayCover(path)).toList());
  }

  /** Whether any part of the object is masked, besides the digests of a restart hash. */
  public boolean hideAnyOf(Map<String, Object> object) {
    return !Objects.equals(DIGESTS.show(Path.ROOT, object), show(Path.ROOT, object));
  }

  /**
   * Copies a value, masking its secret parts.
   *
   * @param at the value's shape; null inside a field that the kind does not have
   * @param open the patterns that match the path so far
   */
  private @Nullable Object hide(
      Path path, @Nullable Object value, @Nullable Shape at, List<Path> open) {
    int depth = path.size();
    if (value != null
        && (open.stream().anyMatch(pattern -> pattern.size() <= depth)
            || path.name().equals(RestartFormat.INPUTS)
            || path.name().equals(RestartFormat.HASH)
            || (credentials && Credentials.isAt(path, value)))) {
      return Change.MASKED;
    }
    if (value instanceof Map) {
      Map<String, Object> shown = new LinkedHashMap<>();
      for (var entry : Trees.map(value).entrySet()) {
        Step field = new Step.Field(entry.getKey());
        shown.put(
            entry.getKey(),
            hide(
                path.child(field),
                entry.getValue(),
                shapeOf(at, field),
                stillMatching(
                    open, depth, step -> step instanceof Step.Any || step.equals(field))));
      }
      return Collections.unmodifiableMap(shown);
    }
    if (value instanceof List<?> list) {
      List<Object> shown = new ArrayList<>();
      for (Object item : list) {
        int index = shown.size();
        Step position = new Step.Index(index);
        shown.add(
            hide(
                path.child(Credentials.stepTo(item, position)),
                item,
                shapeOf(at, position),
                stillMatching(open, depth, step -> Path.selects(step, index, item))));
      }
      return Collections.unmodifiableList(shown);
    }
    // A pattern such as .data[*] also masks .data itself if it was given as a scalar by mistake.
    boolean childrenMasked =
        open.stream()
            .anyMatch(
                pattern ->
                    pattern.steps().stream().skip(depth).allMatch(Step.Any.class::isInstance));
    return value != null && (at == null || childrenMasked || isManifest(path, value))
        ? Change.MASKED
        : value;
  }

  /**
   * Whether this annotation is a copy of a manifest, which would reveal the masked values. An
   * operator that passes its owner's annotations on puts such a copy into a pod template too.
   */
  private boolean isManifest(Path path, Object value) {
    return path.parent().name().equals(ANNOTATIONS.name())
        && (!patterns.isEmpty() || (credentials && Credentials.areNamedIn(value.toString())))
        && (MANIFEST_KEY.matcher(path.name()).find()
            || MANIFEST_TEXT.matcher(value.toString()).find());
  }

  @SuppressWarnings("ReferenceEquality") // A known string field equals Field.UNKNOWN by value.
  private static @Nullable Shape shapeOf(@Nullable Shape parent, Step step) {
    if (parent == null || !(step instanceof Step.Field field)) {
      return parent == null ? null : parent.item();
    }
    Shape.Field known = parent.field(field.name());
    return known == Shape.Field.UNKNOWN && !(parent instanceof Shape.Leaf) ? null : known.shape();
  }

  private static List<Path> stillMatching(List<Path> open, int depth, Predicate<Step> matchesStep) {
    return open.isEmpty()
        ? open
        : open.stream().filter(pattern -> matchesStep.test(pattern.steps().get(depth))).toList();
  }
}
