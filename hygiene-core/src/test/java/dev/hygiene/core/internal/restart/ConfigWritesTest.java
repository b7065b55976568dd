package dev.hygiene.core.internal.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.stored.DataDigests;
import dev.hygiene.core.internal.stored.DigestKeys;
import dev.hygiene.core.internal.stored.Digester;
import dev.hygiene.core.internal.stored.EarlierFiles;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.stored.Source;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The size-limited record of the operator's own writes to ConfigMaps and Secrets. */
class ConfigWritesTest {
  private record ConfigMapOf(Map<String, Object> data) implements Copy {
    @Override
    public String apiVersion() {
      return "v1";
    }

    @Override
    public String uid() {
      return "uid";
    }

    @Override
    public String resourceVersion() {
      return "1";
    }

    @Override
    public String creationTimestamp() {
      return "2026-01-01T00:00:00Z";
    }

    @Override
    public long generation() {
      return 0;
    }

    @Override
    public boolean isDeleting() {
      return false;
    }

    @Override
    public List<ManagedEntry> managedFields() {
      return List.of();
    }

    @Override
    public Map<String, Object> metadata() {
      return Map.of();
    }

    @Override
    public Map<String, Object> content(boolean withStatus) {
      return Map.of("data", data);
    }
  }

  private static Copy withTenThousandKeys(String value) {
    return new ConfigMapOf(
        IntStream.range(0, 10_000).boxed().collect(Collectors.toMap(i -> "key-" + i, i -> value)));
  }

  @Test
  void anEditStillCausesARestartWhenTheRecordIsTooFullToKeepItsKeys() {
    Copy before = withTenThousandKeys("a");
    Copy after = withTenThousandKeys("b");
    List<Difference> differences = Diff.between(before.content(false), after.content(false));

    ConfigWrites configWrites = new ConfigWrites();
    List<Source> sources =
        IntStream.range(0, 15)
            .mapToObj(
                i -> new Source(new ObjectRef("v1", "ConfigMap", "ns", "c" + i), "", key -> true))
            .toList();
    sources.forEach(
        source ->
            configWrites.sending(
                source.ref("ns"), configWrites.next(), before, differences, "ours"));

    List<EarlierFiles> remembered = new ArrayList<>();
    for (Source source : sources) {
      RestartInputs inputs =
          RestartInputs.of(
              Map.of(
                  "c",
                  new DataDigests(source, after.content(false)).choose(key -> true, key -> true)),
              Set.of(),
              new DigestKeys(Digester.PLAIN, id -> null),
              Map.of(),
              false);
      Map<String, EarlierFiles> earlier =
          configWrites
              .historyOf(inputs, "ns")
              .withStored(Map.of("c", after))
              .before(write -> true, inputs, manager -> true);
      remembered.addAll(earlier.values());

      assertThat(inputs.assess(null, null, Map.of(), earlier).reasons())
          .containsExactly("ConfigMap " + source.name() + " changed");
    }
    assertThat(remembered)
        .hasAtLeastOneElementOfType(EarlierFiles.Known.class)
        .hasAtLeastOneElementOfType(EarlierFiles.Unknown.class);
  }
}
