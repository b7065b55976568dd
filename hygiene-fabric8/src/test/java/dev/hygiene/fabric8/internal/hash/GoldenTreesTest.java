package dev.hygiene.fabric8.internal.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.fabric8.RestartHash;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Pins the tree and the restart hash of each of the {@link Specimens}. The hash reads classes with
 * the same code as the serializer, so these values are what keeps a change to that code from
 * restarting users' pods. If a case fails, fix the code and never the expected value.
 */
class GoldenTreesTest {
  private static final Map<String, String> TREES =
      byName(
          """
          text "a"
          scalars [0.1,1E-7,0,2E+23,"-Infinity",10,1180591620717411303424,1,"c","a","AQI=","PT1M"]
          keys {"1":{"@Off":{}},"fast":{"name":"a"}}
          nulls [null,{"a":null}]
          at-declared-defaults {}
          off-declared-defaults {"empty":"a","mode":"SLOW","port":{"number":0,"tls":false},\
          "ratio":0,"set":[],"text":"","zones":["b","a"]}
          at-yaml-defaults {}
          off-yaml-defaults {"block":{"a":true,"b":420},"merged":{},"scalars":["on"]}
          fresh-legacy {}
          changed-legacy {"flag":true,"hosts":[],"port":0}
          accessors {"constant":"c","derived":true,"timeout":30}
          creators [{},{"size":0},{"name":"a"}]
          trimmed {"list":[],"map":{"a":""},"number":0,"text":""}
          formatted [{},{"size":"2"}]
          subtypes [{"type":"disk"},{"type":"existing"},{"@type":"unnamed"},{"auth":{"secret":"s"},\
          "kind":"token"}]
          wrappers [{"object":{"name":"a"}},["array",{"name":"a"}]]
          holder {"any":{"size":2,"type":"disk"},"auths":[{"@Token":{"secret":"s"}}],\
          "storage":{"type":"disk"}}
          erased {"any":[{"@Off":{}},{"secret":"s"}]}
          unwrapped {"image":"i","name":"a"}
          unknown-fields {"image":"i","off":false,"port":{"name":"a"}}
          marked {"auth":{"@Token":{"secret":"s"}},"config":{"y":{"log":1}},"defaulted":{},\
          "model":["Container",{"image":"i","resources":{"limits":{"cpu":"1"}},"stdin":false}],\
          "wrapped":{}}
          only-marked {}
          values ["a",{"port":{"name":"a","number":80,"tls":true}}]
          at-model-defaults {}
          models {"all":[["Container",{"image":"i","resources":{"limits":{"cpu":"1"}},\
          "stdin":false}]],"cpu":["Quantity","1000m"],"port":["IntOrString","80"]}
          sets {"any":[null,false,true,9.5,10,"B","a",[1],[1,2],["a","b"],{"a":1,"b":1},{"a":2},\
          {"name":"a"}],"array":[2,1],"modes":["SLOW","fast"],"ordered":["b","a"]}
          resource {"apiVersion":"specimens.test/v1","kind":"Resource","metadata":["ObjectMeta",\
          {"name":"r"}],"spec":{"name":"a"}}
          kept-only-by-the-serializer [{},{},{},{"port":90}]
          jackson-default-value {"size":1}
          top-level-ordered-set ["a","b"]
          numbers-at-defaults {"set":[1.99999999999999999E+23,2E+23]}
          at-yaml-text-defaults {}
          getter-fails-on-fresh-instance {"name":"","length":0}
          subtypes-as-defaults [{},{"storage":{"type":"disk"},"any":{}}]
          marks-on-inlined-properties [{"name":"a","number":1,"other":"o"},{"image":"i"}]
          raw-value-in-a-default {}
          bean-as-array [{"name":"a","number":80,"tls":true}]
          model-enum [["DeletionPropagation","ORPHAN"]]
          """);

  private static final Map<String, String> WITH_RAW_TEXT =
      byName("raw-value-in-a-default {\"raw\":{\"json\":\"2\"}}");

  /** The first 16 hex digits of the restart hash of each specimen. */
  private static final Map<String, String> HASHES =
      byName(
          """
          text 2a7096725e4c740c
          scalars 619087f0f1cd01ca
          keys ab0c1f3ce015a485
          nulls 77702468138d4104
          at-declared-defaults 3e18615eb25fd1c6
          off-declared-defaults d88b5536563528e8
          at-yaml-defaults 3e18615eb25fd1c6
          off-yaml-defaults be17d6e590518e6b
          fresh-legacy 3e18615eb25fd1c6
          changed-legacy 320b262fd3febe77
          accessors 0d599c30c66ea1e8
          creators 4545e37824649fa0
          trimmed 748fcf15a8299824
          formatted fac6bf4cf8de6f50
          subtypes 7237c0901c5ef6a7
          wrappers 8d38c07ac83d88bd
          holder d91e769a3a4aab09
          erased 9e1e24e3d096f472
          unwrapped c65196e36c674b7c
          unknown-fields 185dd9a26d6780c4
          marked 01576a92265bd765
          only-marked 3e18615eb25fd1c6
          values 4eda0b377df03c37
          at-model-defaults 3e18615eb25fd1c6
          models 0befa18e65277898
          sets d216e032cd2b4cc1
          resource bc9be079c11c63c3
          kept-only-by-the-serializer 1767988ad94d0a7b
          jackson-default-value addbeb55ca896952
          top-level-ordered-set 2542198e8b70a9d6
          numbers-at-defaults a8be9b172ebeed7d
          at-yaml-text-defaults 3e18615eb25fd1c6
          getter-fails-on-fresh-instance df0aeb2a20ec6756
          subtypes-as-defaults 7fa1bea0fda6623e
          marks-on-inlined-properties 0ee7e2ab79730ee3
          raw-value-in-a-default 3e18615eb25fd1c6
          bean-as-array 82d5c2a94812c48d
          model-enum 4ef32c74daeb04f8
          """);

  private static Map<String, String> byName(String lines) {
    return lines
        .lines()
        .map(line -> line.split(" ", 2))
        .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
  }

  static Set<String> specimens() {
    return Specimens.all().keySet();
  }

  @ParameterizedTest
  @MethodSource("specimens")
  void theTreeNeverChanges(String specimen) {
    RestartTrees.Result trees =
        RestartTrees.of(
            Specimens.all().get(specimen),
            (model, modelTree) -> List.of(model.getClass().getSimpleName(), modelTree));

    assertThat(trees.format1()).isEqualTo(Json.read(TREES.get(specimen)));
    assertThat(trees.withRawText())
        .isEqualTo(Json.read(WITH_RAW_TEXT.getOrDefault(specimen, "null")));
  }

  @ParameterizedTest
  @MethodSource("specimens")
  void theHashNeverChanges(String specimen) {
    RestartHash hash = RestartHash.builder().add("input", Specimens.all().get(specimen)).build();

    assertThat(hash.value()).startsWith("v1:" + HASHES.get(specimen));
  }
}
