package dev.hygiene.fabric8.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnWritesTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 501, 10_000, 10_600})
  void onlyTheLastTenThousandWritesAreRemembered(int count) {
    OwnWrites writes = new OwnWrites();
    Patch patch = new Patch(Patch.Type.APPLY, "", Map.of(), true);
    for (int i = 0; i < count; i++) {
      writes.add(patch, List.of(), at(i), at(i + 1));
    }

    assertThat(
            IntStream.rangeClosed(0, count)
                .filter(i -> writes.contains(at(i), at(i + 1)))
                .toArray())
        .isEqualTo(IntStream.range(Math.max(0, count - 10_000), count).toArray());
  }

  private static Copy at(int version) {
    return new ObjectCopy<>(
        new ConfigMapBuilder()
            .withNewMetadata()
            .withUid("a")
            .withResourceVersion(String.valueOf(version))
            .endMetadata()
            .build(),
        Models.DEFAULT);
  }
}
