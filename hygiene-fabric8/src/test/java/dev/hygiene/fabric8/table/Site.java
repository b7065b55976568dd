package dev.hygiene.fabric8.table;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One object of a model type inside a manifest.
 *
 * @param path field names and list indexes
 */
record Site(Model model, List<Object> path) {
  /** Every object in the manifest that has a model, outermost first. */
  static List<Site> allIn(Map<String, Object> manifest, Class<?> kind) {
    List<Site> sites = new ArrayList<>();
    collect(manifest, kind, List.of(), sites);
    return sites;
  }

  /** The object at the same place in another version of the manifest; empty if there is none. */
  Map<String, Object> in(Map<String, Object> manifest) {
    Object value = manifest;
    for (Object step : path) {
      if (step instanceof Integer index) {
        value = index < Trees.list(value).size() ? Trees.list(value).get(index) : null;
      } else {
        value = Trees.map(value).get(step);
      }
    }
    return Trees.map(value);
  }

  /** A copy of the manifest with one field of this object set, or removed if the value is null. */
  Map<String, Object> with(Map<String, Object> manifest, String field, @Nullable Object value) {
    Map<String, Object> copy = Trees.copyMap(manifest);
    in(copy).compute(field, (name, old) -> Trees.copy(value));
    return copy;
  }

  /** The path of one of this object's fields, for messages. */
  String describe(String field) {
    return append(path, field).stream()
        .map(step -> step instanceof Integer ? "[" + step + "]" : "." + step)
        .collect(joining());
  }

  private static void collect(Object value, Type type, List<Object> path, List<Site> sites) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      Type inner = arguments[arguments.length - 1];
      Trees.map(value).forEach((key, entry) -> collect(entry, inner, append(path, key), sites));
      List<Object> items = Trees.list(value);
      for (int i = 0; i < items.size(); i++) {
        collect(items.get(i), inner, append(path, i), sites);
      }
    } else if (value instanceof Map && type instanceof Class<?> c && ModelShapes.isBuiltIn(c)) {
      Model model = new Model(c);
      sites.add(new Site(model, path));
      model
          .fields()
          .forEach(
              (name, field) -> collect(Trees.get(value, name), field, append(path, name), sites));
    }
  }

  private static List<Object> append(List<Object> path, Object step) {
    return Stream.concat(path.stream(), Stream.of(step)).toList();
  }
}
