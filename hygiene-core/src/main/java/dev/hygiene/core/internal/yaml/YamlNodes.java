package dev.hygiene.core.internal.yaml;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The nodes of one YAML document: where each is in the text, and what its scalars mean. */
public final class YamlNodes<N> {
  /**
   * What may precede a scalar's content: an anchor and a tag in any order, and a block's header.
   */
  private static final Pattern PREFIX =
      Pattern.compile("(?:&\\S+\\s*)?(!\\S*)?\\s*(?:&\\S+\\s*)?(?:[|>].*)?");

  final ManifestText manifest;
  final Syntax<N> syntax;
  private final Offsets offsets;
  private final N root;

  YamlNodes(ManifestText manifest, Syntax<N> syntax, Offsets offsets, N root) {
    this.manifest = manifest;
    this.syntax = syntax;
    this.offsets = offsets;
    this.root = root;
  }

  /** The top node. */
  public N root() {
    return root;
  }

  /** Where a node starts in the text. */
  public int start(N node) {
    return offsets.of(syntax.start(node));
  }

  /** Where a node ends in the text. A block ends only where the next token starts. */
  public int end(N node) {
    return offsets.of(syntax.end(node));
  }

  /** The key in the document's tree for a mapping's key. */
  public String key(N scalar) {
    return YamlScalars.key(requireNonNull(syntax.text(scalar)), value(scalar));
  }

  @Nullable Object value(N scalar) {
    // A parser gives every scalar a tag, so only the text shows whether the user wrote one.
    String tag = requireNonNullElse(prefix(scalar).group(1), "");
    return YamlScalars.value(requireNonNull(syntax.text(scalar)), syntax.isPlain(scalar), tag);
  }

  int contentStart(N scalar) {
    return prefix(scalar).end();
  }

  boolean isEmpty() {
    return "".equals(syntax.text(root));
  }

  private Matcher prefix(N scalar) {
    Matcher prefix = PREFIX.matcher(manifest.text()).region(start(scalar), end(scalar));
    prefix.lookingAt();
    return prefix;
  }
}
