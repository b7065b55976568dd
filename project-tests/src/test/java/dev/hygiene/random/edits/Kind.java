package dev.hygiene.random.edits;

import static java.util.Objects.requireNonNull;

import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** A kind of resource and the ways in which its spec varies, as kinds.yaml lists them. */
record Kind(
    String name,
    String apiVersion,
    String plural,
    Map<String, Object> fixed,
    List<Aspect> aspects) {
  static final List<Kind> ALL = load();

  /** The spec with one alternative of each aspect. */
  Map<String, Object> spec(List<Integer> choices) {
    Map<String, Object> spec = Trees.copyMap(fixed);
    for (int i = 0; i < aspects.size(); i++) {
      aspects.get(i).put(choices.get(i), spec);
    }
    return spec;
  }

  private static List<Kind> load() {
    try (InputStream in = requireNonNull(Kind.class.getResourceAsStream("kinds.yaml"))) {
      Object file =
          Json.read(Json.write(new Load(LoadSettings.builder().build()).loadFromInputStream(in)));
      return Trees.map(Trees.get(file, "kinds")).entrySet().stream()
          .map(
              kind ->
                  of(
                      kind.getKey(),
                      Trees.map(kind.getValue()),
                      Trees.map(Trees.get(file, "groups"))))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Kind of(String name, Map<String, Object> kind, Map<String, Object> groups) {
    List<Aspect> aspects = new ArrayList<>();
    Trees.map(kind.get("places"))
        .forEach(
            (group, path) -> {
              List<String> place =
                  "".equals(path) ? List.of() : List.of(path.toString().split("/", -1));
              for (Object alternatives :
                  Trees.map(requireNonNull(groups.get(group), group)).values()) {
                aspects.add(
                    new Aspect(place, Trees.list(alternatives).stream().map(Trees::map).toList()));
              }
            });
    return new Kind(
        name,
        String.valueOf(kind.get("apiVersion")),
        String.valueOf(kind.get("plural")),
        Trees.map(kind.get("spec")),
        List.copyOf(aspects));
  }
}
