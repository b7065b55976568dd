package dev.hygiene.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/**
 * Property tests of the restart hash: every edit that changes the meaning of an input changes the
 * hash, and no other edit does.
 */
class RestartHashLawsTest {
  /**
   * For each of several container fields, equivalent ways to write it. An empty string omits the
   * field.
   */
  private static final List<List<String>> SAME =
      List.of(
          List.of("", "imagePullPolicy: IfNotPresent", "imagePullPolicy: ''"),
          List.of("", "terminationMessagePath: /dev/termination-log"),
          List.of("", "stdin: false, tty: false, workingDir: ''"),
          List.of("", "args: []"),
          List.of(
              "ports: [{containerPort: 80}]",
              "ports: [{protocol: TCP, containerPort: 80, hostPort: 0}]"),
          List.of(
              "resources: {limits: {cpu: 1, memory: 1Gi}}",
              "resources: {requests: {}, limits: {memory: 1024Mi, cpu: 1000m}}",
              "resources: {limits: {cpu: '0.9999', memory: '1073741824'}}"),
          List.of(
              "env: [{name: A}, {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]",
              "env: [{name: A, value: ''}, {name: B, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}]"),
          List.of(
              "livenessProbe: {httpGet: {port: 80}}",
              "livenessProbe: {httpGet: {port: 80, path: /, scheme: HTTP}, periodSeconds: 10, initialDelaySeconds: 0}"));

  /** For each entry of {@link #SAME}, a value with a different meaning. */
  private static final List<String> OTHER =
      List.of(
          "imagePullPolicy: Always",
          "terminationMessagePath: /tmp/log",
          "stdin: true",
          "args: ['']",
          "ports: [{containerPort: 80, protocol: UDP}]",
          "resources: {limits: {cpu: 1001m, memory: 1Gi}}",
          "env: [{name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: A}]",
          "livenessProbe: {httpGet: {port: '80a'}}");

  private static String hash(Object value) {
    return RestartHash.builder().add("input", value).build().value();
  }

  private static PodTemplateSpec template(List<Integer> spellings, int changed) {
    String container =
        IntStream.range(0, SAME.size())
            .mapToObj(
                i ->
                    i == changed
                        ? OTHER.get(i)
                        : SAME.get(i).get(spellings.get(i) % SAME.get(i).size()))
            .filter(text -> !text.isEmpty())
            .collect(joining(", "));
    Deployment deployment = new Fixtures("default").deployment(container);
    return (spellings.get(0) < 3
            ? deployment
            : Fixtures.stamped(deployment, "c" + spellings.hashCode()))
        .getSpec()
        .getTemplate();
  }

  @Property(seed = "1", tries = 100)
  void equivalentTemplatesHaveTheSameHashAndDifferentOnesDoNot(
      @ForAll @Size(8) List<@IntRange(max = 5) Integer> one,
      @ForAll @Size(8) List<@IntRange(max = 5) Integer> other,
      @ForAll @IntRange(max = 7) int changed) {
    assertThat(hash(template(one, -1)))
        .isEqualTo(hash(template(other, -1)))
        .isNotEqualTo(hash(template(other, changed)));
  }

  @Property(seed = "2")
  void mapOrderAndNumberTypesDoNotChangeTheHash(
      @ForAll("trees") Object tree, @ForAll Random random) {
    assertThat(hash(respelled(tree, random))).isEqualTo(hash(tree));
  }

  @Property(seed = "3")
  void everyEditToATreeChangesTheHash(
      @ForAll("trees") Object tree, @ForAll("trees") Object replacement, @ForAll Random random) {
    Object edited = edited(tree, replacement, random);

    assertThat(hash(edited).equals(hash(tree))).isEqualTo(edited.equals(tree));
  }

  @Property(seed = "4")
  void aSecretIsHashedByItsBytesWhetherGivenAsDataOrStringData(
      @ForAll("files") Map<String, String> one, @ForAll("files") Map<String, String> other) {
    Map<String, String> encoded = new HashMap<>();
    other.forEach(
        (key, text) -> encoded.put(key, Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
    String asData =
        hash(
            new SecretBuilder()
                .withNewMetadata()
                .withResourceVersion("2")
                .endMetadata()
                .withData(encoded)
                .build());

    assertThat(hash(new SecretBuilder().withStringData(other).build())).isEqualTo(asData);
    assertThat(hash(new SecretBuilder().withStringData(one).build()).equals(asData))
        .isEqualTo(one.equals(other));
  }

  @Provide
  Arbitrary<Map<String, String>> files() {
    Arbitrary<String> text = Arbitraries.strings().withChars("a\u00e9").ofMaxLength(2);
    return Arbitraries.maps(text.filter(key -> !key.isEmpty()), text).ofMaxSize(2);
  }

  @Provide
  Arbitrary<Object> trees() {
    return tree(3);
  }

  private static Arbitrary<Object> tree(int depth) {
    Arbitrary<Object> leaf = Arbitraries.of(0, 1, 10, "", "0", "1", "a", "false", false, true);
    return depth == 0
        ? leaf
        : Arbitraries.oneOf(
            leaf,
            tree(depth - 1).list().ofMaxSize(3),
            Arbitraries.maps(Arbitraries.of("", "a", "b", "ab", "status"), tree(depth - 1))
                .ofMaxSize(3));
  }

  private static Object respelled(Object tree, Random random) {
    if (tree instanceof Map) {
      List<String> keys = new ArrayList<>(Trees.map(tree).keySet());
      Collections.shuffle(keys, random);
      Map<String, Object> shuffled = new LinkedHashMap<>();
      keys.forEach(key -> shuffled.put(key, respelled(Trees.map(tree).get(key), random)));
      return shuffled;
    }
    if (tree instanceof List<?> list) {
      return list.stream().map(item -> respelled(item, random)).toList();
    }
    return tree instanceof Integer n
        ? List.of(n.longValue(), n.doubleValue(), new BigDecimal(n + ".00")).get(random.nextInt(3))
        : tree;
  }

  private static Object edited(Object tree, Object replacement, Random random) {
    Map<String, Object> map = new HashMap<>(Trees.map(tree));
    List<Object> list = new ArrayList<>(Trees.list(tree));
    if (!map.isEmpty()) {
      String key = List.copyOf(new TreeSet<>(map.keySet())).get(random.nextInt(map.size()));
      map.compute(
          key,
          (unused, value) -> random.nextInt(4) == 0 ? null : edited(value, replacement, random));
      return map;
    }
    if (list.isEmpty()) {
      return replacement;
    }
    if (random.nextBoolean()) {
      Collections.rotate(list, 1);
    } else {
      list.set(0, edited(list.get(0), replacement, random));
    }
    return list;
  }
}
