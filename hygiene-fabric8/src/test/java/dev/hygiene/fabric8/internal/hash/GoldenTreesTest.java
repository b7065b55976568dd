package dev.hygiene.fabric8.internal.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The trees of restart format 1. Changing one restarts users' pods. */
class GoldenTreesTest {
  private static final Map<String, String> GOLDEN =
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
      """
          .lines()
          .map(line -> line.split(" ", 2))
          .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));

  static Set<String> specimens() {
    return Specimens.all().keySet();
  }

  @ParameterizedTest
  @MethodSource("specimens")
  void theTreeNeverChanges(String specimen) {
    Object tree =
        RestartTrees.of(
            Specimens.all().get(specimen),
            (model, its) -> List.of(model.getClass().getSimpleName(), its));

    assertThat(tree).isEqualTo(Json.read(GOLDEN.get(specimen)));
  }
}
