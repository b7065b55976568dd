package dev.hygiene.fabric8.dto;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlLayoutKeptTest {
  private final DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();

  /** Writes the values of {@code expected} into the document, and expects exactly that text. */
  private void assertEdit(String document, String expected) {
    Object values = serializer.read(expected, Object.class);
    for (String newline : List.of("\n", "\r\n")) {
      assertThat(serializer.toYaml(values, ("# top\n" + document).replace("\n", newline)))
          .isEqualTo(("# top\n" + expected).replace("\n", newline));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\n\n# next\nb: 1\n"})
  void aMultilineStringIsWrittenAsABlockScalar(String rest) {
    assertEdit("a: x" + rest, "a: |\n  one\n  two" + rest);
    assertEdit("a:\n- x" + rest, "a:\n- |\n  one\n  two" + rest);
  }

  @ParameterizedTest
  @ValueSource(strings = {" # why\n", "  \n", "", "\n    # more\n", "\n\n     \nb: 1\n"})
  void aMultilineStringIsQuotedWhereABlockScalarWouldAbsorbWhatFollows(String rest) {
    assertEdit("a: x" + rest, "a: \"one\\ntwo\\n\"" + rest);
    assertEdit("a:\n- x" + rest, "a:\n- \"one\\ntwo\\n\"" + rest);
    assertEdit("a: []" + rest, "a:\n- \"one\\ntwo\\n\"" + rest);
  }

  @Test
  void anAddedMultilineStringDoesNotAbsorbAComment() {
    assertEdit("a: 1\n  # more\n", "a: 1\nb: \"one\\ntwo\"\n  # more\n");
  }

  @Test
  void aBlockScalarKeepsItsValueWhenWhatFollowsItChanges() {
    assertEdit("a: |\n  x", "a: x\nb: 1\n");
    assertEdit("a: |+\n  x\n\n", "a: |+\n  x\n\nb: 1\n");
    assertEdit("a: |\n  x\nb:\n  - 1\n  # - 2\nc: 1 # kept\n", "a: |\n  x\nc: 1 # kept\n");
  }

  @Test
  void aKeyKeepsItsSpellingWhenItsValueIsReplaced() {
    assertEdit("'a': 1\n8080: x\n", "'a':\n  b: 1\n8080:\n- x\n");
  }

  @Test
  void aKeyThatKubectlRespellsIsEditedInPlace() {
    assertEdit("on: 1 # kept\n0x10: 1\n", "on: 2 # kept\n0x10: 3\n");
  }

  @Test
  void tabsAndSeparatorsStay() {
    assertEdit(
        "# 🙂\n---\na:\t1\t# kept\nb: 'x\ty'\n...\n", "# 🙂\n---\na:\t2\t# kept\nb: 'x\ty'\n...\n");
    assertEdit("# kept\n---\n{\"a\": 1}\n", "# kept\n---\n{\"a\":2}\n");
  }

  @Test
  void removingEntriesKeepsTheCommentsOfTheNextOne() {
    assertEdit("a: 1\nb: 2\n\n# on c\nc: 3\n", "\n# on c\nc: 3\n");
    assertEdit("- a: 1\n  b: 2\n  # on c\n  c: 3\n", "- # on c\n  c: 3\n");
  }

  @Test
  void aHyphenInACommentIsNotTakenForAListDash() {
    assertEdit("- # read-only - for now\n  a: 1\n- b: 2\n", "- b: 2\n");
    assertEdit("- # read-only\n  a: 1\n- b: 2\n", "- # read-only\n  a: 3\n- b: 2\n");
  }

  @Test
  void aListInAListIsEditedInPlace() {
    assertEdit("- - a\n  - 'b' # kept\n", "- - c\n  - 'b' # kept\n  - d\n");
    assertEdit("- - a\n  - 'b' # kept\n", "- - 'b' # kept\n");
  }

  @Test
  void aByteOrderMarkDoesNotCountAsIndentation() {
    String expected = "\ufeffa: 1 # kept\nb: 2\n";

    assertThat(serializer.toYaml(serializer.read(expected, Object.class), "\ufeffa: 1 # kept\n"))
        .isEqualTo(expected);
  }
}
