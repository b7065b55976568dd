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

/** Looks for the causes of a refusal that the server does not name. */
final class LikelyCauses {
  private static final Path METADATA = Path.of("metadata");

  private LikelyCauses() {}

  /** The innermost field that takes up most of a value. */
  static Path bulk(Path path, @Nullable Object value) {
    return Trees.map(value).entrySet().stream()
        .max(comparingInt(field -> size(field.getValue())))
        .filter(field -> size(field.getValue()) > size(value) / 3 * 2)
        .map(field -> bulk(path.field(field.getKey()), field.getValue()))
        .orElse(path);
  }

  /** The places in a value that should hold a quantity, and hold other text. */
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

  /** The managers that own a field which the body lacks, near one that is complained of. */
  static List<String> neighbours(
      List<ServerError> complaints, Map<String, Object> body, Copy live) {
    // Validation names an item by its position and managedFields by its key; a pointer fits both.
    Map<String, Object> stored = live.content(false);
    List<String> near =
        complaints.stream()
            .map(complaint -> surroundings(complaint, body))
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

  /** Where the other half of a clash would be: beside the field, or for a duplicate in its list. */
  private static Path surroundings(ServerError complaint, Map<String, Object> body) {
    Path path = complaint.pathIn(body);
    return path.prefix(
        Math.max(
            complaint.namesAnotherField() ? 1 : 2,
            path.size() - (complaint.isOfDuplicate() ? 2 : 1)));
  }

  private static int size(@Nullable Object value) {
    return Json.write(value).length();
  }
}
