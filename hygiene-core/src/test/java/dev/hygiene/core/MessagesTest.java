package dev.hygiene.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.field.FieldPath;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How a change or a fight is printed, especially when its values are too long to show in full. */
class MessagesTest {
  private static final FieldPath FILE = FieldPath.of("data", "app");
  private static final String HEAD = "# a long comment\n".repeat(30);

  @Test
  void aChangeToALongValuePrintsOnlyThePartThatDiffers() {
    var change =
        new Change(
            FILE,
            Change.Kind.CHANGED,
            HEAD + "level=info\n" + HEAD,
            HEAD + "level=debug\n" + HEAD,
            null);

    assertThat(change.toString())
        .containsSubsequence("...", "level=info", " -> ...", "level=debug")
        .hasSizeLessThan(200);
  }

  @Test
  void aFightOverLongValuesPrintsThePartsThatDiffer() {
    assertThat(new Fight(FILE, "us", HEAD + "ours", "them", HEAD + "theirs").toString())
        .containsSubsequence("ours\"", "theirs\"");
  }

  @Test
  void aChangeThatAppendsToALongValuePrintsItsEnd() {
    assertThat(new Change(FILE, Change.Kind.CHANGED, HEAD, HEAD + "more", null).toString())
        .endsWith("more\"");
  }

  @Test
  void shorteningAValueNeverSplitsASurrogatePair() {
    for (String gap : List.of("", "x")) {
      String text = "\uD83D\uDE00".repeat(100) + gap;
      String line = new Change(FILE, Change.Kind.CHANGED, text + "a", text + "b", null).toString();

      assertThat(UTF_8.newEncoder().canEncode(line)).as(line).isTrue();
    }
  }

  @Test
  void aValueRewrittenByTheServerIsPrintedAsSentThenStored() {
    assertThat(new Change(FieldPath.of("cpu"), Change.Kind.CHANGED, "500m", "10m", Change.SERVER))
        .hasToString(".cpu sent \"10m\" -> stored \"500m\"");
  }
}
