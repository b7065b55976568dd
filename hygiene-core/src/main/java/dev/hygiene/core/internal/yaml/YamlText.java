package dev.hygiene.core.internal.yaml;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the YAML between two separators.
 *
 * <p>kubectl takes a tab between two tokens for a space, and Java's parsers refuse it. So the text
 * is parsed with spaces in place of its tabs, which moves no offset. That shows where the scalars
 * are, and if a tab was in one, the text is parsed again with those tabs put back. In {@code
 * a:<TAB>"b<TAB>c"} the first tab becomes a space and the second stays.
 */
final class YamlText<N> {
  private record Hazard(Pattern pattern, String problemAndCure) {
    Hazard(String regex, String problemAndCure) {
      this(Pattern.compile(regex), problemAndCure);
    }
  }

  private static final List<Hazard> HAZARDS =
      List.of(
          new Hazard("\\x00", "the text is not in UTF-8. Save it as UTF-8."),
          new Hazard(
              "[\\x01-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f\\ufffe\\uffff]",
              "there is a control character. Remove it, or escape it in double quotes."),
          new Hazard(
              // Between other characters of a value, it is kept whichever way it is read.
              "[\\u2028\\u2029](?:\\s|(?<=(?:\\s|#.{0,200})[\\u2028\\u2029]))",
              "there is a Unicode line separator, which only some tools take for a line break."
                  + " Remove it, or escape it in double quotes."),
          new Hazard("\r\r\n", "the line ends were converted twice. Save it with LF or CRLF."));

  private static final Pattern COMMENT_OR_BLANK = Pattern.compile("\\s*(#.*)?");

  private final ManifestText manifest;
  private final int offset;
  private final String text;
  private final Syntax<N> syntax;

  YamlText(ManifestText manifest, int offset, int limit, Syntax<N> syntax) {
    this.manifest = manifest;
    this.offset = offset;
    this.syntax = syntax;
    this.text = manifest.text().substring(offset, limit);
  }

  List<YamlNodes<N>> parse() {
    for (Hazard hazard : HAZARDS) {
      Matcher found = hazard.pattern().matcher(text);
      if (found.find()) {
        throw manifest.refusal(offset + found.start(), hazard.problemAndCure());
      }
    }
    StringBuilder spaced = withSpacesForTabs();
    String first = spaced.toString();
    List<YamlNodes<N>> documents = compose(first);
    if (first.equals(text)) {
      return documents;
    }
    for (YamlNodes<N> nodes : documents) {
      restoreScalars(
          nodes, nodes.root(), spaced, Collections.newSetFromMap(new IdentityHashMap<>()));
    }
    return first.contentEquals(spaced) ? documents : compose(spaced.toString());
  }

  // A tab that indents a line stays, and is refused, unless the document is all in brackets.
  private StringBuilder withSpacesForTabs() {
    boolean inBrackets =
        text.lines()
            .filter(line -> !COMMENT_OR_BLANK.matcher(line).matches())
            .limit(1)
            .anyMatch(line -> "{[".indexOf(line.strip().charAt(0)) >= 0);
    StringBuilder spaced = new StringBuilder(text);
    boolean indenting = true;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\t' && (inBrackets || !indenting)) {
        spaced.setCharAt(i, ' ');
      }
      indenting = c == '\n' || c == '\r' || (indenting && (c == ' ' || c == '\t'));
    }
    return spaced;
  }

  private void restoreScalars(YamlNodes<N> nodes, N node, StringBuilder spaced, Set<N> seen) {
    if (syntax.text(node) != null) {
      for (int i = nodes.contentStart(node) - offset; i < nodes.end(node) - offset; i++) {
        spaced.setCharAt(i, text.charAt(i));
      }
    } else if (seen.add(node)) {
      syntax.children(node).forEach(child -> restoreScalars(nodes, child, spaced, seen));
    }
  }

  private List<YamlNodes<N>> compose(String yaml) {
    Offsets offsets = new Offsets(yaml, offset);
    try {
      List<YamlNodes<N>> documents =
          syntax.yaml(yaml).stream()
              .map(root -> new YamlNodes<>(manifest, syntax, offsets, root))
              .toList();
      documents.forEach(YamlExpansion::check);
      return documents;
    } catch (Syntax.Malformed e) {
      int at = offsets.of(e.index);
      throw manifest.refusal(at, whyMalformed(at - offset));
    } catch (StackOverflowError e) {
      throw manifest.refusal(offset, YamlExpansion.TOO_DEEP);
    }
  }

  private String whyMalformed(int at) {
    String line = text.substring(text.lastIndexOf('\n', at - 1) + 1).lines().findFirst().orElse("");
    if (line.matches(" *\t.*")) {
      return "YAML cannot be indented with tabs. Use spaces.";
    }
    return "it is not valid YAML or JSON. "
        + (line.contains("{{") ? YamlTree.RENDER_TEMPLATE : "Check the indentation and quotes.");
  }
}
