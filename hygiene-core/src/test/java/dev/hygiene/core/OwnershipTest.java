package dev.hygiene.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.field.FieldManager;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.field.Ownership;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reading from {@code managedFields} which field manager owns which path. */
class OwnershipTest {
  private static final FieldManager FLUX = new FieldManager("flux", "Apply", "");
  private static final FieldManager KUBECTL = new FieldManager("kubectl", "Update", "");

  private final Ownership ownership =
      Ownership.of(
          Trees.map(
              Json.read(
                  """
          {"metadata": {"managedFields": [
            {"manager": "flux", "operation": "Apply", "fieldsType": "FieldsV1", "fieldsV1": {"f:spec": {
              "f:selector": {}, "f:ports": {"k:{\\"port\\":80,\\"protocol\\":\\"TCP\\"}": {".": {}, "f:port": {}}}}}},
            {"manager": "kubectl", "operation": "Update", "fieldsType": "FieldsV1", "fieldsV1": {
              "f:metadata": {"f:labels": {"f:a.io/b": {}}}, "f:spec": {"f:selector": {}}}},
            {"manager": "flux", "operation": "Update", "subresource": "status", "fieldsType": "FieldsV1",
              "fieldsV1": {"f:status": {"f:phase": {}}}}]}}
          """)));

  @Test
  void ownersOfReturnsTheManagersThatOwnAPath() {
    assertThat(ownership.ownersOf(FieldPath.of("metadata", "labels", "a.io/b")))
        .containsExactly(KUBECTL);
    assertThat(ownership.ownersOf(FieldPath.parse(".spec.selector.app")))
        .as("inside an atomic value")
        .containsExactly(FLUX, KUBECTL);
    assertThat(ownership.ownersOf(FieldPath.parse(".spec.ports")))
        .as("above what is owned")
        .containsExactly(FLUX);
    assertThat(ownership.ownersOf(FieldPath.parse(".spec.ports[port=80,protocol=TCP].targetPort")))
        .as("a default")
        .isEmpty();
  }

  @Test
  void pathsOfReturnsThePathsThatAManagerOwns() {
    assertThat(ownership.pathsOf(FLUX))
        .map(FieldPath::toString)
        .containsExactly(
            ".spec.selector",
            ".spec.ports[port=80,protocol=TCP]",
            ".spec.ports[port=80,protocol=TCP].port");
    assertThat(ownership.pathsOf("flux")).hasSize(4).contains(FieldPath.of("status", "phase"));
    assertThat(ownership.managers()).hasSize(3);
  }

  @Test
  void aPatternCoversEveryPathBelowIt() {
    FieldPath port = FieldPath.parse(".spec.ports[port=80,protocol=TCP].name");

    assertThat(Stream.of(".spec", ".spec.ports[*].name", ".spec.ports[port=80]", ".spec.*"))
        .allMatch(pattern -> FieldPath.parse(pattern).covers(port));
    assertThat(Stream.of(".spec.port", ".spec.ports[port=\"80\"]", ".spec.ports[*].name.x"))
        .noneMatch(pattern -> FieldPath.parse(pattern).covers(port));
  }
}
