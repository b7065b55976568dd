package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hygiene.fabric8.internal.server.Clients;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/**
 * {@code managedFields} entries in an API version that the CRD no longer has, and objects whose
 * {@code managedFields} someone has cleared.
 */
class DamagedManagedFieldsTest extends WithOwner {
  private final String api = Fixtures.newApi();
  private final String beta = api + "beta1";
  private final HasMetadata crd = Fixtures.gadgetCrd(api, SCHEMALESS, SCHEMALESS);

  /** Makes the CRD serve exactly these versions, with v1 as the storage version. */
  private void serve(String... versions) {
    String version =
        "{name: %s, served: true, storage: %s, subresources: {status: {}}, schema: {openAPIV3Schema: "
            + SCHEMALESS
            + "}}";
    if (live(crd) == null) {
      PLANE.installCrd(crd);
    }
    patchAs(
        "admin",
        crd,
        "spec: {versions: %s}"
            .formatted(
                Stream.of(versions)
                    .map(name -> version.formatted(name, name.equals("v1")))
                    .toList()));
    Awaitility.await()
        .until(
            () ->
                admin.getApiGroup(api.replace("/v1", "")).getVersions().size() == versions.length);
  }

  private static List<String> versionsOf(HasMetadata object) {
    return object.getMetadata().getManagedFields().stream()
        .map(ManagedFieldsEntry::getApiVersion)
        .toList();
  }

  @Test
  void ourEntriesOnTheOwnerMoveToTheNewerApiVersionAndNeverBack() {
    serve("v1beta1", "v1");
    HasMetadata old = applyAs("flux", a.gadget(beta, "{size: 1}"));
    hygiene.applyChildren(old, List.of(a.config("{}")));
    hygiene.addFinalizer(old, "example.com/hold");
    HasMetadata current = applyAs("flux", a.gadget(api, "{size: 1}"));

    restarted().applyChildren(current, List.of(a.config("{}")));

    assertThat(versionsOf(live(current))).containsOnly(api);
    assertThat(writtenBy(() -> restarted().addFinalizer(live(old), "example.com/hold"))).isEmpty();
  }

  @Test
  void otherManagersEntriesInRemovedApiVersionsAreRepaired() {
    serve("v1alpha1", "v1beta1", "v1");
    hygiene.apply(a.gadget(api, "{size: 1}"));
    patchStatusAs("its-operator", a.gadget(beta, "{}"), "{phase: Ready}");
    patchAs("user", a.gadget(api + "alpha1", "{}"), "spec: {colour: red}");
    serve("v1");
    Awaitility.await()
        .until(
            () ->
                catchThrowable(
                        () ->
                            Clients.withoutRetries(admin)
                                .resource(a.gadget(api, "{}"))
                                .dryRun()
                                .serverSideApply())
                    != null);

    HasMetadata stored = hygiene.apply(a.gadget(api, "{size: 2}")).resource();

    assertThat(specOf(stored)).isEqualTo(Map.of("size", 2, "colour", "red"));
    assertThat(managersOf(stored)).containsExactlyInAnyOrder(MANAGER, "its-operator", "user");
  }

  private void clearManagedFields() {
    admin
        .resource(a.config("{}"))
        .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"metadata\":{\"managedFields\":[{}]}}");
  }

  @Test
  void afterManagedFieldsAreClearedWeOwnAChildsKeysAgainAndCanRemoveThem() {
    reconcile(a.config("{a: x, b: x}"));
    clearManagedFields();
    reconcile(a.config("{a: x, b: x}"));

    reconcile(restarted(), a.config("{a: x}"));

    assertThat(live(a.config("{}")).getData()).containsOnlyKeys("a");
    assertThat(listener.warnings).isEmpty();
  }

  @Test
  void aKeyDroppedRightAfterManagedFieldsAreClearedIsNamedInAWarning() {
    reconcile(a.config("{a: x, b: x}"));
    clearManagedFields();

    reconcile(a.config("{a: x}"));

    assertThat(listener.warnings)
        .singleElement()
        .asString()
        .contains("although desired lacks them: .data.b.");
  }

  @Test
  void applyWarnsOfClearedManagedFieldsAndOfEachKeyThatItCannotRemove() {
    hygiene.apply(a.config("{a: x, b: x}"));
    clearManagedFields();

    hygiene.apply(a.config("{a: x, b: x}"));
    restarted().apply(a.config("{a: x}"));

    assertThat(listener.warnings)
        .satisfiesExactly(
            first -> assertThat(first).contains("no managedFields"),
            second -> assertThat(second).contains(".data.b"));
  }
}
