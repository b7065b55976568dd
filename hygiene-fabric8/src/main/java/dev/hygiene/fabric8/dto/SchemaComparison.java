package dev.hygiene.fabric8.dto;

import static dev.hygiene.fabric8.dto.CrdCheck.Kind.DEFAULT_DIFFERS;
import static dev.hygiene.fabric8.dto.CrdCheck.Kind.NOT_SERVED;
import static dev.hygiene.fabric8.dto.CrdCheck.Kind.REFUSED;
import static dev.hygiene.fabric8.dto.CrdCheck.Kind.UNDECLARED;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.Beans;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Walks a {@link ClassSchema} beside the schema of a CRD, and collects their differences. It
 * descends only where the CRD's schema does, so it also ends for a recursive class.
 */
final class SchemaComparison {
  private static final String UPDATE_THE_CRDS = " Apply the CRDs of this operator version.";
  private static final Set<String> ALWAYS_STORED = Set.of("apiVersion", "kind", "metadata");

  // A set, because a field that several subtypes share would be reported for each of them.
  private final Set<CrdCheck.Problem> problems = new LinkedHashSet<>();

  private SchemaComparison() {}

  static List<CrdCheck.Problem> of(
      CustomResourceDefinition crd, Class<? extends HasMetadata> type) {
    SchemaComparison comparison = new SchemaComparison();
    comparison.resource(crd, type);
    return List.copyOf(comparison.problems);
  }

  private void resource(CustomResourceDefinition crd, Class<? extends HasMetadata> type) {
    var spec = crd.getSpec();
    CustomResourceDefinitionVersion version =
        spec.getVersions().stream()
            .filter(each -> spec.getGroup().equals(HasMetadata.getGroup(type)))
            .filter(each -> spec.getNames().getKind().equals(HasMetadata.getKind(type)))
            .filter(each -> each.getName().equals(HasMetadata.getVersion(type)))
            .filter(each -> Boolean.TRUE.equals(each.getServed()))
            .findFirst()
            .orElse(null);
    if (version == null) {
      report(
          NOT_SERVED, Path.ROOT, "the CRD does not serve this kind and version." + UPDATE_THE_CRDS);
      return;
    }
    if (Namespaced.class.isAssignableFrom(type) != "Namespaced".equals(spec.getScope())) {
      report(
          NOT_SERVED,
          Path.ROOT,
          "the CRD's scope is %s. A class implements Namespaced if, and only if, that is its scope."
              .formatted(spec.getScope()));
    }
    ClassSchema written = ClassSchema.of(type);
    boolean subresource =
        version.getSubresources() != null && version.getSubresources().getStatus() != null;
    if (written.fields().containsKey("status") && !subresource) {
      report(
          NOT_SERVED,
          Path.of("status"),
          "is not a subresource in the CRD, so status writes fail. Add subresources.status to it.");
    }
    // The schema is read as a tree, because fabric8's model holds defaults as JsonNodes, whose
    // class differs between Jackson 2 and 3.
    value(
        Path.ROOT, written, Trees.get(Beans.MAPPER.write(version.getSchema()), "openAPIV3Schema"));
  }

  private void value(Path path, ClassSchema written, @Nullable Object schema) {
    Set<String> accepted = types(schema);
    if (!accepted.isEmpty() && !accepted.containsAll(written.types())) {
      report(
          REFUSED,
          path,
          "is written as %s, but the CRD takes only %s. Make the two agree."
              .formatted(either(written.types()), either(accepted)));
      return;
    }
    List<Object> allowed = Trees.list(Trees.get(schema, "enum"));
    List<Object> refused =
        written.constants().stream()
            .filter(constant -> allowed.stream().noneMatch(each -> JsonValues.same(each, constant)))
            .toList();
    if (!allowed.isEmpty() && !refused.isEmpty()) {
      report(
          REFUSED,
          path,
          "can be " + Json.write(refused) + ", which the CRD does not allow." + UPDATE_THE_CRDS);
    }
    ClassSchema content = written.content();
    if (content == null) {
      written.variants().forEach(variant -> object(path, variant, schema));
    } else if (Trees.get(schema, accepted.contains("array") ? "items" : "additionalProperties")
        instanceof Map<?, ?> each) {
      value(path.child(new Step.Any()), content, each);
    } else if (written.types().contains("object")
        && !keepsUnknown(schema)
        && Trees.get(schema, "properties") == null) {
      report(
          UNDECLARED,
          path,
          "is a map, but the CRD declares no keys for it, so the server cannot store them."
              + UPDATE_THE_CRDS);
    }
  }

  private void object(Path path, ClassSchema object, @Nullable Object schema) {
    boolean resource = path.size() == 0 || isSet(schema, "x-kubernetes-embedded-resource");
    Map<String, ClassSchema> fields = object.fields();
    List<Object> required = Trees.list(Trees.get(schema, "required"));
    fields.forEach(
        (name, field) -> {
          if (resource && ALWAYS_STORED.contains(name)) {
            return;
          }
          Path at = path.field(name);
          Object own = Trees.get(schema, "properties", name);
          Object declared = own == null ? Trees.get(schema, "additionalProperties") : own;
          if (declared instanceof Map) {
            defaults(at, field, declared, required.contains(name));
            value(at, field, declared);
          } else if (!keepsUnknown(schema)) {
            report(
                UNDECLARED,
                at,
                "is not in the installed CRD, so the server cannot store it." + UPDATE_THE_CRDS);
          }
        });
    for (Object each : required) {
      String name = each.toString();
      if (!fields.containsKey(name)
          && !object.keepsUnknownFields()
          && Trees.get(schema, "properties", name, "default") == null) {
        report(
            REFUSED,
            path.field(name),
            "is required by the CRD, but the class has no such property. Add it.");
      }
    }
  }

  private void defaults(Path path, ClassSchema field, @Nullable Object schema, boolean required) {
    Object server = Trees.get(schema, "default");
    Object own = field.defaultTree();
    if (own == null) {
      return;
    }
    if (server != null && !field.defaultsTo(server)) {
      report(
          DEFAULT_DIFFERS,
          path,
          "defaults to %s in the class, but to %s in the CRD. Make the two agree."
              .formatted(Text.value(own), Text.value(server)));
    } else if (server == null && field.expectsCrdDefault()) {
      report(
          DEFAULT_DIFFERS,
          path,
          "has @Default in the class, but no default in the CRD." + UPDATE_THE_CRDS);
    } else if (server == null && required && field.isOmittedAtDefault()) {
      report(
          REFUSED,
          path,
          "is required by the CRD, but is omitted at its default. Mark it @Required.");
    }
  }

  /** The JSON types that a schema takes; none if it takes all. */
  private static Set<String> types(@Nullable Object schema) {
    if (isSet(schema, "x-kubernetes-int-or-string")) {
      return Set.of("integer", "string");
    }
    if (!(Trees.get(schema, "type") instanceof String type)) {
      return Set.of();
    }
    return type.equals("number") ? Set.of("number", "integer") : Set.of(type);
  }

  private static boolean keepsUnknown(@Nullable Object schema) {
    return schema == null
        || isSet(schema, "x-kubernetes-preserve-unknown-fields")
        || isSet(schema, "additionalProperties");
  }

  private static boolean isSet(@Nullable Object schema, String flag) {
    return Boolean.TRUE.equals(Trees.get(schema, flag));
  }

  private static String either(Set<String> types) {
    return String.join(" or ", new TreeSet<>(types));
  }

  private void report(CrdCheck.Kind kind, Path path, String message) {
    FieldPath field = path.size() == 0 ? FieldPath.of() : FieldPath.parse(path.toString());
    problems.add(new CrdCheck.Problem(kind, field, message));
  }
}
