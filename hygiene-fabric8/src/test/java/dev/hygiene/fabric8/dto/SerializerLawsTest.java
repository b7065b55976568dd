package dev.hygiene.fabric8.dto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.dto.Models.Cluster;
import dev.hygiene.fabric8.internal.hash.RestartTrees;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Builders;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SerializerLawsTest {
  private final DefaultOmittingSerializer serializer = DefaultOmittingSerializer.create();

  @Property(seed = "1", tries = 100)
  void readingBackGivesTheSameEffectiveObject(@ForAll("documents") Map<String, Object> document) {
    Cluster dto = cluster(document);

    assertSameEffect(cluster(serializer.toJson(dto)), dto);
    assertSameEffect(cluster(serializer.toYaml(dto)), dto);
  }

  @Property(seed = "2", tries = 100)
  void aDocumentThatIsReadAndWrittenIsUnchanged(@ForAll("documents") Map<String, Object> document) {
    String yaml = "# a comment\n" + serializer.toYaml(document);
    String json = " " + serializer.toJson(document);

    assertThat(serializer.toTree(cluster(document), document)).isEqualTo(document);
    assertThat(serializer.toYaml(cluster(yaml), yaml)).isEqualTo(yaml);
    assertThat(serializer.toJson(cluster(json), json)).isEqualTo(json);
  }

  @Property(seed = "3", tries = 100)
  void fillingTwiceEqualsFillingOnce(@ForAll("documents") Map<String, Object> document) {
    Cluster once = Defaults.fill(cluster(document));

    assertThat(Defaults.fill(once)).usingRecursiveComparison().isEqualTo(once);
  }

  @Property(seed = "4", tries = 100)
  void anEditedDocumentReadsAsTheEditedDtoAndKeepsItsComments(
      @ForAll("documents") Map<String, Object> document,
      @ForAll("documents") Map<String, Object> other) {
    Map<String, Object> wanted = new HashMap<>(document);
    wanted.putAll(other);
    Map<String, Object> written = new LinkedHashMap<>(document);
    written.put("unknown", "kept");
    String edited =
        serializer.toYaml(cluster(wanted), "# a comment\n" + serializer.toYaml(written));

    assertSameEffect(cluster(edited), cluster(wanted));
    assertThat(edited).contains("# a comment\n", "unknown: kept");
  }

  @Property(seed = "5", tries = 100)
  void restartTreesAreEqualIfAndOnlyIfTheEffectiveObjectsAre(
      @ForAll("documents") Map<String, Object> document,
      @ForAll("documents") Map<String, Object> other) {
    Cluster dto = cluster(document);
    assertThat(restartTree(Defaults.fill(dto))).isEqualTo(restartTree(dto));

    other.forEach(
        (name, value) -> {
          Map<String, Object> edited = new HashMap<>(document);
          edited.put(name, value);
          assertThat(restartTree(cluster(edited)).equals(restartTree(dto)))
              .as(name)
              .isEqualTo(effect(cluster(edited)).equals(effect(dto)));
        });
  }

  @Property(seed = "6", tries = 300)
  void anyStringIsReadBackUnchangedFromYaml(
      @ForAll("texts") String key, @ForAll("texts") String value) {
    Map<String, Object> map = Map.of(key, value);

    assertThat(serializer.read(serializer.toYaml(map), Object.class)).isEqualTo(map);
  }

  private Cluster cluster(Object document) {
    return serializer.read(document, Cluster.class);
  }

  private static Object restartTree(Cluster dto) {
    return RestartTrees.of(dto, (model, tree) -> tree);
  }

  private static void assertSameEffect(Cluster one, Cluster other) {
    assertThat(effect(one)).isEqualTo(effect(other));
  }

  /** The DTO with its defaults filled in, as values that can be compared without the serializer. */
  private static List<Object> effect(Cluster dto) {
    Cluster full = Defaults.fill(dto);
    var proxy = full.proxy();
    return Arrays.asList(
        full.className(),
        full.mode(),
        full.zones(),
        full.listeners(),
        full.byName(),
        full.features(),
        full.plain(),
        full.storage(),
        full.config(),
        proxy.noTlsVerify,
        proxy.proxyAddress,
        proxy.proxyPort,
        proxy.hosts);
  }

  @Provide
  Arbitrary<String> texts() {
    Arbitrary<String> parts =
        Arbitraries.of(
            "a", "on", "~", "null", "<<", "1", "e3", "0x", ".", ":", " ", "#", "-", "\n", "\r",
            "\t", "'", "\"", "\\", "\u0085", "\u2028", "\0", "🙂", "*", ",", "]");
    return parts.list().ofMaxSize(4).map(each -> String.join("", each));
  }

  @Provide
  Arbitrary<Map<String, Object>> documents() {
    Arbitrary<String> words = Arbitraries.of("", "a", "b", "on", "1", "x: y", "two\nlines\n");
    Arbitrary<Boolean> flags = Arbitraries.of(true, false);
    var listener =
        object(
            Map.of(
                "name", words, "port", Arbitraries.of(0, 1, 9092), "tls", flags, "weight", flags));
    var claim =
        typed(
            "claim",
            object(
                Map.of(
                    "id",
                    Arbitraries.of(0, 1),
                    "size",
                    Arbitraries.of("10Gi", "1Gi"),
                    "deleteClaim",
                    flags)));
    var jbod = typed("jbod", object(Map.of("volumes", claim.list().ofMaxSize(2))));
    var proxy =
        object(
            Map.of(
                "noTlsVerify",
                flags,
                "proxyAddress",
                Arbitraries.of("127.0.0.1", ""),
                "proxyPort",
                Arbitraries.of(0, 8080),
                "hosts",
                words.list().ofMaxSize(2)));
    Arbitrary<Object> free =
        Arbitraries.<Object>of(
                0, 1, "1", 2.5, "true", true, "", List.of(), Map.of(), List.of(Map.of("a", 1)))
            .injectNull(0.1);
    return object(
        Map.of(
            "class", Arbitraries.of("standard", "", "fast"),
            "mode", Arbitraries.of("safe", "FAST"),
            "zones", words.list().ofMaxSize(3),
            "listeners", listener.list().ofMaxSize(4),
            "byName", Arbitraries.maps(words, listener).ofMaxSize(2),
            "features", words.list().ofMaxSize(4),
            "plain", Arbitraries.just(Map.of()),
            "storage", Arbitraries.oneOf(claim, jbod),
            "proxy", proxy,
            "config", Arbitraries.maps(words, free).ofMaxSize(3)));
  }

  private static Arbitrary<Map<String, Object>> typed(
      String type, Arbitrary<Map<String, Object>> fields) {
    return fields.map(
        each -> {
          Map<String, Object> typed = new LinkedHashMap<>(each);
          typed.put("type", type);
          return typed;
        });
  }

  /** Objects with any subset of the fields, some of them written as null. */
  private static Arbitrary<Map<String, Object>> object(Map<String, Arbitrary<?>> fields) {
    Builders.BuilderCombinator<Map<String, Object>> builder =
        Builders.withBuilder(LinkedHashMap::new);
    for (var field : new TreeMap<>(fields).entrySet()) {
      builder =
          builder
              .use(field.getValue().injectNull(0.05))
              .withProbability(0.6)
              .inSetter((map, value) -> map.put(field.getKey(), value));
    }
    return builder.build();
  }
}
