package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The operator reads a status, edits it and applies all of it, while another controller writes its
 * own fields of that status.
 */
class SharedStatusTest extends OnRealServer {
  private static final String STATUS =
      """
      {type: object, properties: {ours: {type: string}, theirs: {type: string},
        detail: {type: object, additionalProperties: {type: string}},
        plain: {type: array, items: {type: string}},
        members: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
          items: {type: object, required: [name], properties: {name: {type: string}, state: {type: string}}}}}}
      """;
  private static final String API = Fixtures.newApi();

  private final GenericKubernetesResource gadget = createAs("user", a.gadget(API, "{}"));

  @BeforeAll
  static void install() {
    PLANE.installCrd(Fixtures.gadgetCrd(API, "{type: object}", STATUS.strip()));
  }

  private GenericKubernetesResource otherControllerApplies(String status) {
    return Hygiene.create(admin, "them").applyStatus(gadget, Fixtures.tree(status)).resource();
  }

  private void assertStatus(String expected) {
    assertThat(live(gadget).getAdditionalProperties())
        .containsEntry("status", Fixtures.tree(expected));
  }

  @Test
  void anotherControllersChangesSinceOurReadAreKept() {
    var read =
        otherControllerApplies(
            "{theirs: a, detail: {x: a, gone: a}, plain: [a], members: [{name: m, state: a}, {name: gone}]}");
    otherControllerApplies(
        "{theirs: b, detail: {x: b}, plain: [b], members: [{name: m, state: b}]}");

    hygiene.applyStatus(
        read,
        Fixtures.tree(
            "{ours: o, theirs: a, detail: {x: a, gone: a, z: o}, plain: [a], members: [{name: m, state: a}, {name: gone}, {name: o}]}"));

    assertStatus(
        "{ours: o, theirs: b, detail: {x: b, z: o}, plain: [b], members: [{name: m, state: b}, {name: o}]}");
  }

  @Test
  void anotherControllerCanStillRemoveAFieldThatWeSentBackUnchanged() {
    hygiene.applyStatus(
        otherControllerApplies("{theirs: a}"), Fixtures.tree("{ours: o, theirs: a}"));

    otherControllerApplies("{}");

    assertStatus("{ours: o}");
  }

  @Test
  void aFieldThatWeRemovedIsWrittenAgainEvenIfAStaleCopyStillShowsIt() {
    var old = hygiene.applyStatus(gadget, Fixtures.tree("{ours: o, plain: [a]}")).resource();
    hygiene.applyStatus(old, Fixtures.tree("{plain: [a]}"));

    hygiene.applyStatus(old, Fixtures.tree("{ours: o, plain: [a]}"));

    assertStatus("{ours: o, plain: [a]}");
  }

  @Test
  void aStatusThatExistsOnlyOnTheLocalCopyIsStillWritten() {
    var read = live(gadget);
    read.setAdditionalProperty("status", Map.of("ours", "Pending"));

    var written = hygiene.applyStatus(read, Map.of("ours", "Pending")).resource();

    assertStatus("{ours: Pending}");
    assertThat(sentBy(() -> restarted().applyStatus(written, Map.of("ours", "Pending")))).isEmpty();
  }
}
