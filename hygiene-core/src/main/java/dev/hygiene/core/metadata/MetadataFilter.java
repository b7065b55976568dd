package dev.hygiene.core.metadata;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Table;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.metadata.KeyRules.KeyClass;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sorts labels and annotations into three classes. Immutable.
 *
 * <ul>
 *   <li>A <em>stamp</em> is written by a tool, such as a checksum or a tracking id. Children do not
 *       inherit it, and it never counts as a change.
 *   <li>A <em>directive</em> is written by a person for a tool, such as a sync wave. Children do
 *       not inherit it, but it counts as a change where the operator sets it.
 *   <li>All else is the user's own: inherited, and a change.
 * </ul>
 *
 * <p>A pattern is a key in which {@code *} stands for any text: {@code acme.io/build-*} is a
 * prefix, and {@code *.acme.io/*} covers subdomains. The author's patterns beat the shipped ones.
 * Among either, an exact key beats a wildcard, and a longer wildcard beats a shorter one.
 *
 * <p>Stamps are ignored in an object's own metadata, in its pod template, and in any other {@code
 * metadata} that its schema declares. Inside free-form data they count like any value. A label that
 * the object's own selector uses always counts. A warning says so if that label is a stamp, or if
 * desired has a copied stamp.
 *
 * <p>A stamp that is already on a child causes no write. It is removed from the child's own
 * metadata with the next write, and from its pod template with the next real roll.
 */
public final class MetadataFilter {
  private static final Pattern KEY_PATTERN =
      Pattern.compile("[A-Za-z0-9*][A-Za-z0-9._*-]*(/[A-Za-z0-9._*-]+)?");
  private static final Map<Integer, MetadataFilter> SHIPPED = new ConcurrentHashMap<>();

  private record Layers(KeyRules authors, KeyRules shipped) {
    KeyClass classify(String key) {
      KeyClass found = authors.classify(key);
      return found != null ? found : requireNonNullElse(shipped.classify(key), KeyClass.OWN);
    }

    Layers with(KeyClass keyClass, String... patterns) {
      for (String pattern : patterns) {
        if (!KEY_PATTERN.matcher(pattern).matches()) {
          throw new IllegalArgumentException(
              Text.value(pattern)
                  + " can match no label or annotation. Give a key, with * for any text, such as"
                  + " acme.io/build-*; regular expressions are not supported.");
        }
      }
      return new Layers(authors.with(keyClass, List.of(patterns)), shipped);
    }

    Map<String, String> inherit(@Nullable Map<String, String> from, Map<String, String> own) {
      Map<String, String> kept = new TreeMap<>();
      if (from != null) {
        from.forEach(
            (key, value) -> {
              if (classify(key) == KeyClass.OWN) {
                kept.put(key, requireNonNullElse(value, ""));
              }
            });
      }
      kept.putAll(own);
      return Collections.unmodifiableMap(kept);
    }
  }

  private final Layers labels;
  private final Layers annotations;

  private MetadataFilter(Layers labels, Layers annotations) {
    this.labels = labels;
    this.annotations = annotations;
  }

  /**
   * The filter that knows the keys of Flux, Argo CD, Helm, kubectl and a dozen other deployment
   * tools.
   *
   * <p>If your users configure Argo CD to track resources by a label of their own, give them a way
   * to add that key with {@link #ignoreLabels}.
   */
  public static MetadataFilter gitOps() {
    return shipped(Table.CURRENT);
  }

  /** Treats these labels as stamps, so that they are not inherited and never count as changes. */
  public MetadataFilter ignoreLabels(String... patterns) {
    return new MetadataFilter(labels.with(KeyClass.STAMP, patterns), annotations);
  }

  /**
   * Treats these annotations as stamps, so that they are not inherited and never count as changes.
   */
  public MetadataFilter ignoreAnnotations(String... patterns) {
    return new MetadataFilter(labels, annotations.with(KeyClass.STAMP, patterns));
  }

  /** Treats these labels as the user's own, so that they are inherited and count as changes. */
  public MetadataFilter keepLabels(String... patterns) {
    return new MetadataFilter(labels.with(KeyClass.OWN, patterns), annotations);
  }

  /**
   * Treats these annotations as the user's own, so that they are inherited and count as changes.
   */
  public MetadataFilter keepAnnotations(String... patterns) {
    return new MetadataFilter(labels, annotations.with(KeyClass.OWN, patterns));
  }

  /**
   * The patterns for every key of a domain and of its subdomains, to pass to any of the four
   * methods that take patterns.
   */
  public static String[] domain(String domain) {
    return new String[] {domain + "/*", "*." + domain + "/*"};
  }

  /** The labels that a child should inherit, sorted by key. Null counts as none. */
  public Map<String, String> inheritLabels(@Nullable Map<String, String> from) {
    return labels.inherit(from, Map.of());
  }

  /**
   * The inherited labels plus the operator's {@code own}, which take precedence and are never
   * filtered.
   */
  public Map<String, String> inheritLabels(
      @Nullable Map<String, String> from, Map<String, String> own) {
    return labels.inherit(from, own);
  }

  /** The annotations that a child should inherit, sorted by key. Null counts as none. */
  public Map<String, String> inheritAnnotations(@Nullable Map<String, String> from) {
    return annotations.inherit(from, Map.of());
  }

  /**
   * The inherited annotations plus the operator's {@code own}, which take precedence and are never
   * filtered.
   */
  public Map<String, String> inheritAnnotations(
      @Nullable Map<String, String> from, Map<String, String> own) {
    return annotations.inherit(from, own);
  }

  /** Whether the label is a stamp. */
  public boolean isStampLabel(String key) {
    return labels.classify(key) == KeyClass.STAMP;
  }

  /** Whether the annotation is a stamp. */
  public boolean isStampAnnotation(String key) {
    return annotations.classify(key) == KeyClass.STAMP;
  }

  /**
   * This filter with only the shipped keys that a version of the restart hash format uses, so that
   * keys which later releases add do not change a hash. The restart hash calls this itself.
   */
  public MetadataFilter frozenAt(int format) {
    MetadataFilter frozen = shipped(format);
    return new MetadataFilter(
        new Layers(labels.authors(), frozen.labels.shipped()),
        new Layers(annotations.authors(), frozen.annotations.shipped()));
  }

  private static MetadataFilter shipped(int format) {
    return SHIPPED.computeIfAbsent(
        format,
        unused ->
            new MetadataFilter(
                new Layers(KeyRules.NONE, KeyRules.shipped("label", format)),
                new Layers(KeyRules.NONE, KeyRules.shipped("annotation", format))));
  }
}
