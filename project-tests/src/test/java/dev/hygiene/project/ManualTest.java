package dev.hygiene.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the manual to the code: its examples are excerpts of what tests run, and its links lead
 * somewhere.
 */
class ManualTest {
  private static final Pattern CODE = Pattern.compile("(?ms)^ *```(java|diff)\\R(.*?)^ *```");
  private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]+)(#[^)]*)?\\)");
  private static final String GAP = "// ...";

  private static List<String> sources;

  @BeforeAll
  static void readSources() throws IOException {
    sources = new ArrayList<>();
    for (Path file : Repository.files(".java")) {
      sources.add(lines(Files.readString(file).lines()));
    }
  }

  static List<Path> pages() throws IOException {
    return Repository.files(".md");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyExampleIsAnExcerptOfTheCode(Path page) throws IOException {
    List<String> examples =
        CODE.matcher(Files.readString(page))
            .results()
            .map(
                block ->
                    lines(
                        block.group(1).equals("java")
                            ? block.group(2).lines()
                            : afterTheChange(block.group(2))))
            .toList();

    assertThat(examples)
        .filteredOn(example -> sources.stream().noneMatch(source -> isExcerpt(example, source)))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFile(Path page) throws IOException {
    assertThat(
            LINK.matcher(Files.readString(page))
                .results()
                .map(link -> page.resolveSibling(link.group(1))))
        .allMatch(Files::exists);
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    List<String> pages =
        pages().stream()
            .filter(page -> page.getParent().endsWith("docs"))
            .map(page -> "(docs/" + page.getFileName() + ")")
            .toList();

    assertThat(Repository.ROOT.resolve("README.md")).content(UTF_8).contains(pages);
  }

  @Test
  void anExampleThatDiffersIsNoExcerpt() {
    String source = lines(Stream.of("a();", "  b();", "", "c();"));

    assertThat(isExcerpt(lines(Stream.of("a();", GAP, "c();")), source)).isTrue();
    assertThat(isExcerpt(lines(Stream.of("a();", "c();")), source)).isFalse();
    assertThat(isExcerpt(lines(Stream.of("c();", GAP, "a();")), source)).isFalse();
  }

  private static Stream<String> afterTheChange(String diff) {
    return diff.stripTrailing()
        .stripIndent()
        .lines()
        .filter(line -> !line.isEmpty() && !line.startsWith("-"))
        .map(line -> line.substring(1));
  }

  private static String lines(Stream<String> lines) {
    return lines
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .map(line -> "\n" + line + "\n")
        .collect(joining());
  }

  private static boolean isExcerpt(String example, String source) {
    int from = 0;
    for (String part : example.split(Pattern.quote("\n" + GAP + "\n"), -1)) {
      int found = source.indexOf(part, from);
      if (found < 0) {
        return false;
      }
      from = found + part.length();
    }
    return true;
  }
}
