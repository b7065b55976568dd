package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.RequestLog;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/**
 * {@code applyIfAbsent}, {@code delete} and {@code wrote}, also when another writer races with
 * them.
 */
class CreatingAndDeletingTest extends OnRealServer {
  @Test
  void applyIfAbsentCostsOneReadAndTouchesNothingThatExists() {
    assertThat(
            sentBy(() -> assertThat(hygiene.applyIfAbsent(a.config("{a: b}"), null)).isPresent()))
        .extracting(RequestLog.Request::method)
        .containsExactly("GET", "PATCH");

    assertThat(hygiene.applyIfAbsent(a.config("{a: c}"), null)).isEmpty();
    assertThat(live(a.config("{}")).getData()).containsEntry("a", "b");
  }

  @Test
  void applyIfAbsentDoesNotOverwriteAnObjectCreatedJustBeforeItsWrite() throws IOException {
    try (var network = new FaultyNetwork(admin, 0)) {
      network.beforeNextWrite(() -> createAs("user", a.config("{a: theirs}")));

      assertThat(Hygiene.create(network.client(), MANAGER).applyIfAbsent(a.config("{a: b}"), null))
          .isEmpty();
      assertThat(live(a.config("{}")).getData()).containsEntry("a", "theirs");
    }
  }

  @Test
  void deleteRemovesAnEditedObjectButNotANewOneWithTheSameName() throws IOException {
    try (var network = new FaultyNetwork(admin, 0)) {
      Hygiene racing = Hygiene.create(network.client(), MANAGER);
      var first = createAs("user", a.config("{a: b}"));
      network.beforeNextWrite(() -> patchAs("user", first, "data: {a: c}"));

      assertThat(racing.delete(first)).isTrue();
      assertThat(live(first)).isNull();

      var second = createAs("user", a.config("{a: b}"));
      network.beforeNextWrite(
          () -> {
            delete(second);
            createAs("user", a.config("{a: b}"));
          });

      assertThat(racing.delete(second)).isFalse();
      assertThat(live(second)).isNotNull();
    }
  }

  @Test
  void wroteDistinguishesOurOwnWritesFromThoseOfOthers() {
    var created = hygiene.apply(a.config("{a: b}")).resource();
    var updated = hygiene.apply(a.config("{a: c}")).resource();
    var rivals = patchAs("rival", updated, "data: {a: d}");
    var repaired = hygiene.apply(a.config("{a: c}"), rivals).resource();

    assertThat(hygiene.wrote(null, created)).isTrue();
    assertThat(hygiene.wrote(created, updated)).isTrue();
    assertThat(hygiene.wrote(updated, rivals)).isFalse();
    assertThat(hygiene.wrote(rivals, repaired)).isTrue();
    assertThat(hygiene.wrote(updated, repaired)).as("an event that spans both").isFalse();
  }

  @Test
  void wroteIsFalseForAnotherWritersChangeJustBeforeOurNoOpWrite() throws IOException {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, x-kubernetes-map-type: atomic, properties: {a: {type: string}, b: {type: string, default: c}}}",
            null));
    var before = hygiene.apply(a.gadget(api, "{a: b}")).resource();
    try (var network = new FaultyNetwork(admin, 0)) {
      network.serveSchemas(403, "");
      Hygiene withoutSchema = Hygiene.create(network.client(), MANAGER);
      network.beforeNextWrite(() -> patchAs("rival", before, "metadata: {labels: {x: z}}"));

      var after = withoutSchema.apply(a.gadget(api, "{a: b}")).resource();

      assertThat(after.getMetadata().getLabels()).containsKey("x");
      assertThat(withoutSchema.wrote(before, after)).isFalse();
    }
  }
}
