package dev.hygiene.core.internal.yaml;

import dev.hygiene.core.internal.tree.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of a manifest file, which may hold several documents.
 *
 * <p>kubectl does not give a file to a YAML parser. It cuts the file at the {@code ---} lines
 * first, and reads JSON with a JSON parser. That is why it accepts what a YAML parser refuses, such
 * as a byte-order mark in the middle of a file, or JSON objects in a row. This class does the same:
 *
 * <pre>
 * {"kind": "A"}{"kind": "B"}    two JSON documents
 * ---
 * kind: C                       one YAML document
 * </pre>
 *
 * <p>Where kubectl would silently drop a part of the text, as with a repeated key, the text is
 * refused. An error gives the position and the cure but never a value, which may be secret.
 *
 * @param source what errors call the text, such as its file's name
 */
public record ManifestText(String source, String text) {
  static final char BYTE_ORDER_MARK = '\ufeff';

  private static final Pattern SEPARATOR =
      Pattern.compile(
          "(?<![^\r\n])\ufeff?(%YAML .*\\R)?(---|\\.\\.\\.)(?![^\\s#])[ \t]*(#.*)?(\r\n?|\n)?");

  /** The documents in order, without the empty ones. */
  public <N> List<Document<N>> documents(Syntax<N> syntax) {
    List<Document<N>> documents = new ArrayList<>();
    Matcher separator = SEPARATOR.matcher(text);
    int start = 0;
    while (separator.find()) {
      read(start, separator.start(), syntax, documents);
      start = separator.end();
    }
    read(start, text.length(), syntax, documents);
    return documents;
  }

  /** The error for a problem at an offset in the text. */
  public IllegalArgumentException refusal(int offset, String problemAndCure) {
    return refusal(offset, Path.ROOT, problemAndCure);
  }

  IllegalArgumentException refusal(int offset, Path field, String problemAndCure) {
    String[] lines = text.substring(0, offset).split("\r*\n|\r", -1);
    return new IllegalArgumentException(
        "%s, line %d, column %d: %s%s"
            .formatted(
                source,
                lines.length,
                lines[lines.length - 1].length() + 1,
                problemAndCure,
                field.size() == 0 ? "" : " The field is " + field + "."));
  }

  private <N> void read(int start, int end, Syntax<N> syntax, List<Document<N>> documents) {
    int rest = start;
    for (Document<N> json = JsonDocument.read(this, rest, end, syntax);
        json != null;
        json = JsonDocument.read(this, rest, end, syntax)) {
      documents.add(json);
      rest = json.end();
    }
    while (rest < end && text.charAt(rest) == BYTE_ORDER_MARK) {
      rest++;
    }
    if (!text.substring(rest, end).isBlank()) {
      for (YamlNodes<N> nodes : new YamlText<>(this, rest, end, syntax).parse()) {
        if (!nodes.isEmpty()) {
          documents.add(YamlTree.read(nodes));
        }
      }
    }
  }
}
