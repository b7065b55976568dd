package dev.hygiene.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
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
  private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]*)(#[^)]*)?\\)");
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^[+ ]*import (?:static )?[\\w.]+\\.(\\w+);$");
  private static final Pattern WORD = Pattern.compile("(?<![\\w.])\\w+");
  private static final Pattern NO_CODE = Pattern.compile("\".*?\"|//.*");
  private static final String GAP = "// ...";

  private static List<String> sources;
  private static String publicTypes;

  @BeforeAll
  static void readSources() throws IOException {
    publicTypes = "";
    for (Path list : Repository.files("public-types.txt")) {
      publicTypes += lines(Files.readAllLines(list).stream().map("import %s;"::formatted));
    }
    sources = new ArrayList<>();
    for (Path file : Repository.files(".java")) {
      sources.add(lines(Files.readString(file).lines()));
    }
  }

  /** CI builds the guide's project from the page itself, so its code is no excerpt. */
  static Stream<Path> pagesWithExcerpts() throws IOException {
    return pages().stream().filter(page -> !page.endsWith("guide.md"));
  }

  static List<Path> pages() throws IOException {
    return Repository.files(".md");
  }

  @ParameterizedTest
  @MethodSource("pagesWithExcerpts")
  void everyExampleIsAnExcerptOfTheCode(Path page) throws IOException {
    assertThat(examplesOf(page))
        .filteredOn(example -> sources.stream().noneMatch(source -> isExcerpt(example, source)))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pagesWithExcerpts")
  void aPageImportsAllThatItsExamplesUseFromLibraries(Path page) throws IOException {
    boolean complete = page.equals(Repository.ROOT.resolve("README.md"));
    Set<String> needed = new TreeSet<>();
    for (String example : examplesOf(page)) {
      String source =
          sources.stream().filter(text -> isExcerpt(example, text)).findFirst().orElse("");
      List<String> words =
          WORD.matcher(NO_CODE.matcher(example).replaceAll(""))
              .results()
              .map(MatchResult::group)
              .toList();
      IMPORT
          .matcher(source + publicTypes)
          .results()
          .filter(
              line ->
                  words.contains(line.group(1))
                      && (complete || !line.group().startsWith("import java.")))
          .forEach(line -> needed.add(line.group()));
    }

    assertThat(
            IMPORT
                .matcher(Files.readString(page))
                .results()
                .map(line -> line.group().replace("+", "").strip()))
        .containsExactlyInAnyOrderElementsOf(needed);
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndItsHeading(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(
                Files.readAllLines(target).stream()
                    .filter(line -> line.startsWith("#"))
                    .map(
                        line ->
                            line.toLowerCase(Locale.ROOT)
                                .replaceAll("^#+ |[^\\w -]", "")
                                .replace(' ', '-')))
            .as("the headings of %s", target)
            .contains(link.group(2).substring(1));
      }
    }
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

  /** The code of each example, without its imports. */
  private static List<String> examplesOf(Path page) throws IOException {
    return CODE.matcher(Files.readString(page))
        .results()
        .map(
            block ->
                block.group(1).equals("java")
                    ? block.group(2).lines()
                    : afterTheChange(block.group(2)))
        .map(code -> lines(code.filter(line -> !IMPORT.matcher(line).matches())))
        .toList();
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
