package dev.hygiene.core.internal.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class SharedItemsRecordTest {
  @Test
  void versionOneIsWrittenAndReadAsItIsStoredOnClusters() {
    String stored = "v1:{\".imagePullSecrets\":[\"c5e716410571\"]}";
    Map<String, List<Set<String>>> lists =
        Map.of(
            ".imagePullSecrets",
            List.of(SharedItemsRecord.digestsOf(Map.of("name", "ours"), true)));

    assertThat(SharedItemsRecord.format(lists)).isEqualTo(stored);
    assertThat(SharedItemsRecord.parse(stored)).isEqualTo(lists);
  }

  @Test
  void aListHasOneNameWhetherItsParentItemIsFoundByKeyOrByPosition() {
    Map<String, Object> spec = Map.of("containers", List.of(Map.of("name", "app")));

    assertThat(List.of(".containers[name=app].env", ".containers[0].env"))
        .map(path -> SharedItemsRecord.nameOf(Path.parse(path), spec))
        .containsOnly(".containers[app].env");
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"", "v1:{", "v1:[]", "v2:{\".args\":[\"c5e716410571\"]}"})
  void aMissingMalformedOrNewerRecordHasNoItems(String annotation) {
    assertThat(SharedItemsRecord.parse(annotation)).isEmpty();
  }
}
