package dev.hygiene.fabric8.internal.server;

import static java.util.Comparator.comparingInt;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.schema.Quantities;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Guesses the cause of a refused write where the server's error does not name it. */
final class LikelyCauses {
  private static final Path METADATA = Path.of("metadata");

  private LikelyCauses() {}

  /** The innermost field that makes up more than two thirds of its parent's size. */
  static Path largestField(Path path, @Nullable Object value) {
    return Trees.map(value).entrySet().stream()
        .max(comparingInt(field -> size(field.getValue())))
        .filter(field -> size(field.getValue()) > size(value) / 3 * 2)
        .map(field -> largestField(path.field(field.getKey()), field.getValue()))
        .orElse(path);
  }

  /** The paths in a value where a quantity is expected and the text is not a valid one. */
  static List<Path> badQuantities(Path path, @Nullable Object value, Shape shape) {
    if (shape.equals(Shape.QUANTITY) || shape.equals(Shape.Leaf.MILLI_QUANTITY)) {
      return value instanceof String text && Quantities.parse(text, 0) == null
          ? List.of(path)
          : List.of();
    }
    List<Path> found = new ArrayList<>();
    Trees.map(value)
        .forEach(
            (name, part) ->
                found.addAll(badQuantities(path.field(name), part, shape.field(name).shape())));
    List<Object> items = Trees.list(value);
    for (int i = 0; i < items.size(); i++) {
      found.addAll(badQuantities(path.child(new Step.Index(i)), items.get(i), shape.item()));
    }
    return found;
  }

  /**
   * The managers of fields that are close to an invalid field and are not in the body. Such a field
   * may be what the body clashes with.
   */
  static List<String> managersOfNearbyFields(
      List<ServerError> errors, Map<String, Object> body, Copy live) {
    // Validation errors name a list item by its index, and managedFields by its key. As JSON
    // pointers the two can be compared.
    Map<String, Object> stored = live.content(false);
    List<String> near =
        errors.stream()
            .map(error -> searchScope(error, body))
            .filter(path -> path.size() > 0 && !METADATA.covers(path))
            .map(path -> path.pointerIn(stored) + "/")
            .toList();
    Predicate<Path> addedNear =
        path ->
            path.valueIn(body) == null
                && near.stream().anyMatch(path.pointerIn(stored)::startsWith);
    try {
      return live.managedFields().stream()
          .filter(entry -> entry.paths().stream().anyMatch(addedNear))
          .map(ManagedEntry::manager)
          .distinct()
          .toList();
    } catch (IllegalArgumentException malformed) {
      return List.of();
    }
  }

  /**
   * Where to look for a clashing field: beside the invalid one or, for a duplicate, anywhere in its
   * list.
   */
  private static Path searchScope(ServerError error, Map<String, Object> body) {
    Path path = error.pathIn(body);
    return path.prefix(
        Math.max(error.namesAnotherField() ? 1 : 2, path.size() - (error.isDuplicate() ? 2 : 1)));
  }

  private static int size(@Nullable Object value) {
    return Json.write(value).length();
  }
}
