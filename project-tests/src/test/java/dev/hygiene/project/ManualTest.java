package dev.hygiene.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the manual to the code: its examples are the files that tests run, and its links lead
 * somewhere.
 */
class ManualTest {
  private static final Pattern JAVA = Pattern.compile("(?ms)^ *```java\\R(.*?)^ *```");
  private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]*)(#[^)]*)?\\)");
  private static final Pattern PAGE_IN_CODE = Pattern.compile("docs/[\\w/-]+\\.md");

  /** CI builds the projects of these pages from the pages themselves. */
  private static final Set<String> BUILT_FROM_THE_PAGE = Set.of("guide.md", "install.md");

  static List<Path> pages() throws IOException {
    return Repository.files(".md");
  }

  @Test
  void theJavaExamplesAreTheFilesOfTheExamplePackage() throws IOException {
    List<String> printed = new ArrayList<>();
    for (Path page : pages()) {
      if (!BUILT_FROM_THE_PAGE.contains(page.getFileName().toString())) {
        JAVA.matcher(Files.readString(page)).results().forEach(code -> printed.add(code.group(1)));
      }
    }
    List<String> files = new ArrayList<>();
    for (Path file : Repository.files(".java")) {
      if (file.startsWith(Path.of("src/test/java/com/example").toAbsolutePath())
          && !file.toString().endsWith("ExamplesTest.java")) {
        files.add(Files.readString(file));
      }
    }

    assertThat(printed).isNotEmpty().containsExactlyInAnyOrderElementsOf(files);
  }

  @Test
  void theRecipesPrintTheManifestsThatTheTestsApply() throws IOException {
    assertThat(Repository.ROOT.resolve("docs/recipes.md"))
        .content(UTF_8)
        .contains(
            Files.readString(Path.of("deploy/wiki-crd.yaml")),
            Files.readString(Path.of("deploy/wiki.yaml")));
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
  void everyPageThatACommentNamesExists() throws IOException {
    for (Path file : Repository.files(".java")) {
      for (MatchResult page : PAGE_IN_CODE.matcher(Files.readString(file)).results().toList()) {
        assertThat(Repository.ROOT.resolve(page.group())).as("named in %s", file).exists();
      }
    }
  }

  @Test
  void theReadmeListsEveryPageOfTheManual() throws IOException {
    assertThat(Repository.ROOT.resolve("README.md")).content(UTF_8).contains(linksTo("docs"));
  }

  @Test
  void theContributorsPageListsEveryInternalPage() throws IOException {
    assertThat(Repository.ROOT.resolve("CONTRIBUTING.md"))
        .content(UTF_8)
        .contains(linksTo("docs/internals"));
  }

  private static List<String> linksTo(String folder) throws IOException {
    return pages().stream()
        .filter(page -> page.getParent().equals(Repository.ROOT.resolve(folder)))
        .map(page -> "(" + folder + "/" + page.getFileName() + ")")
        .toList();
  }
}
