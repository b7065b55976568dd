package dev.hygiene.check.diagnose;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * Writes the YAML that has Argo CD or Flux leave fields of one object alone. Every name is written
 * as a JSON string, which YAML and jq both read as plain text.
 */
final class IgnoreRules {
  private IgnoreRules() {}

  /** The advice for this type of finding, with rules for those fields that a tool may ignore. */
  static Finding.Cure cure(FindingType type, ObjectRef object, List<FieldHistory> changing) {
    // A tool needs its stamps to know which objects are its own.
    List<FieldHistory> fields =
        changing.stream()
            .filter(field -> !field.isStatus() && !field.path.equals(Write.VERSION))
            .filter(field -> !(field.isStamp && field.isMetadata()))
            .toList();
    return fields.isEmpty()
        ? type.cure(null, null)
        : type.cure(forArgoCd(object, fields), forFlux(object, fields));
  }

  /** Without the sync option, Argo CD would still overwrite the fields whenever it syncs. */
  private static String forArgoCd(ObjectRef object, List<FieldHistory> fields) {
    // A pointer names a list item by its position, so an item with a key gets a jq expression.
    List<String> pointers = new ArrayList<>();
    List<String> expressions = new ArrayList<>();
    for (FieldHistory field : fields) {
      List<Step> steps = field.path.steps();
      if (steps.stream()
          .anyMatch(step -> step instanceof Step.Key || step instanceof Step.Member)) {
        expressions.add(steps.stream().map(IgnoreRules::jq).collect(joining(" | ")));
      } else {
        pointers.add(field.pointer);
      }
    }
    return "spec:\n  ignoreDifferences:\n    - "
        + String.join("\n      ", target(object, object.name()))
        + list("jsonPointers", pointers)
        + list("jqPathExpressions", expressions)
        + "\n  syncPolicy:\n    syncOptions:\n      - RespectIgnoreDifferences=true\n";
  }

  /** Flux takes the name as a regular expression, and knows list items only by their position. */
  private static String forFlux(ObjectRef object, List<FieldHistory> fields) {
    String name = object.name().replaceAll("[\\\\.+*?()|\\[\\]{}^$]", "\\\\$0");
    return "spec:\n  ignore:\n    - target:\n        "
        + String.join("\n        ", target(object, name))
        + list("paths", fields.stream().map(field -> field.pointer).distinct().toList())
        + "\n";
  }

  private static List<String> target(ObjectRef object, String name) {
    List<String> lines = new ArrayList<>();
    lines.add("group: " + Json.write(ObjectRef.groupOf(object.apiVersion())));
    lines.add("kind: " + Json.write(object.kind()));
    if (!object.namespace().isEmpty()) {
      lines.add("namespace: " + Json.write(object.namespace()));
    }
    lines.add("name: " + Json.write(name));
    return lines;
  }

  private static String list(String key, List<String> items) {
    String lines = items.stream().map(item -> "\n        - " + Json.write(item)).collect(joining());
    return items.isEmpty() ? "" : "\n      " + key + ":" + lines;
  }

  private static String jq(Step step) {
    if (step instanceof Step.Field field) {
      return jq(field.name());
    }
    if (step instanceof Step.Key key) {
      return new TreeMap<>(key.fields())
          .entrySet().stream()
              .map(part -> jq(part.getKey()) + " == " + Json.write(part.getValue()))
              .collect(joining(" and ", ".[]? | select(", ")"));
    }
    return step instanceof Step.Member member
        ? ".[]? | select(. == " + Json.write(member.value()) + ")"
        : ".[" + ((Step.Index) step).position() + "]";
  }

  private static String jq(String field) {
    return field.matches("[A-Za-z]+") ? "." + field : ".[" + Json.write(field) + "]";
  }
}
