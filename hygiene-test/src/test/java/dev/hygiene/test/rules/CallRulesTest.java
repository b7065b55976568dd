package dev.hygiene.test.rules;

import static dev.hygiene.test.HygieneRules.noDefaultFieldManager;
import static dev.hygiene.test.HygieneRules.noWholeObjectWrites;
import static dev.hygiene.test.rules.Verdicts.messages;
import static dev.hygiene.test.rules.Verdicts.places;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.HygieneRules;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonDeletingOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.ServerSideApplicable;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation")
class CallRulesTest {
  static class Tunnel extends Verdicts.Resource<Void, Void> {}

  static class WholeWrites {
    KubernetesClient client;
    Resource<Tunnel> held;

    void update(Tunnel tunnel) {
      client.resource(tunnel).inNamespace("a").lockResourceVersion().update();
    }

    void replace(Tunnel tunnel) {
      client.resources(Tunnel.class).inNamespace("a").withName("b").replace(tunnel);
    }

    void createOrReplace() {
      client.resource(new Tunnel()).createOrReplace();
    }

    void createOr(Tunnel tunnel) {
      client.resource(tunnel).createOr(NonDeletingOperation::update);
    }

    void throughAField() {
      held.update();
    }

    void throughAVariable(long padding, List<Tunnel> tunnels) {
      var operation = client.resource(tunnels.get(0));
      operation.update();
    }

    void inALambda(List<Tunnel> tunnels) {
      tunnels.forEach(tunnel -> client.resource(tunnel).update());
    }

    <P extends CustomResource<?, ?>> void generic(P primary) {
      client.resource(primary).update();
    }

    UpdateControl<Tunnel> josdk(Tunnel tunnel) {
      return UpdateControl.patchResource(tunnel);
    }

    Optional<UpdateControl<Tunnel>> josdkByReference(Optional<Tunnel> tunnel) {
      return tunnel.map(UpdateControl::patchResourceAndStatus);
    }
  }

  static class NarrowWrites {
    KubernetesClient client;

    void childBesidePrimary(Tunnel tunnel, ConfigMap map) {
      client.resource(map).update();
      client.resource(tunnel).updateStatus();
      client.resource(tunnel).subresource("status").update();
      client.resource(tunnel).edit(same -> same);
    }

    void childFromContext(Context<Tunnel> context) {
      context
          .getClient()
          .resource(context.getSecondaryResource(ConfigMap.class).orElseThrow())
          .update();
    }

    void childFromMap(Tunnel tunnel, Map<Tunnel, Secret> secrets) {
      client.resource(secrets.get(tunnel)).createOr(NonDeletingOperation::update);
    }

    void unrelatedMethodsCalledReplace(Tunnel tunnel, Map<String, Tunnel> cache) {
      cache.replace("a".replace("b", "c"), tunnel);
    }

    UpdateControl<Tunnel> josdk(Tunnel tunnel) {
      return UpdateControl.patchStatus(tunnel);
    }
  }

  @Test
  void everyWholeWriteOfACustomResourceIsRejectedAndNoOtherWrite() {
    assertThat(places(noWholeObjectWrites(), WholeWrites.class))
        .containsExactlyInAnyOrderElementsOf(methodsOf(WholeWrites.class));
    assertThat(places(HygieneRules.all(), NarrowWrites.class)).isEmpty();
  }

  static class DefaultManager {
    KubernetesClient client;

    void plain(ConfigMap map) {
      client.resource(map).serverSideApply();
    }

    void forced(Resource<ConfigMap> map) {
      map.forceConflicts().serverSideApply();
    }

    void besideANamedOne(ConfigMap map) {
      client.resource(map).fieldManager("ours").serverSideApply();
      client.configMaps().resource(map).serverSideApply();
    }

    void namedOnOnePathOnly(ConfigMap map, boolean name) {
      ServerSideApplicable<ConfigMap> operation = client.resource(map);
      if (name) {
        operation = operation.fieldManager("ours");
      }
      operation.serverSideApply();
    }

    void defaultNameGivenExplicitly(ConfigMap map) {
      client.resource(map).fieldManager("fabric8").serverSideApply();
    }

    void asAPatch(ConfigMap map) {
      client.resource(map).patch(PatchContext.of(PatchType.SERVER_SIDE_APPLY));
    }
  }

  static class OwnManager {
    KubernetesClient client;

    void eitherOrder(ConfigMap map, String name) {
      client.resource(map).fieldManager(name).forceConflicts().serverSideApply();
      client.resource(map).forceConflicts().fieldManager(name).serverSideApply();
    }

    void namedElsewhere(ServerSideApplicable<ConfigMap> operation) {
      operation.forceConflicts().serverSideApply();
    }

    void asAPatch(ConfigMap map) {
      client
          .resource(map)
          .patch(
              new PatchContext.Builder()
                  .withPatchType(PatchType.SERVER_SIDE_APPLY)
                  .withFieldManager("ours")
                  .build());
    }

    void anotherKindOfPatch(ConfigMap map) {
      client.resource(map).patch(PatchContext.of(PatchType.JSON_MERGE));
    }
  }

  @Test
  void everyApplyWithoutAManagerIsRejectedAndNoOtherApply() {
    assertThat(places(noDefaultFieldManager(), DefaultManager.class))
        .containsExactlyInAnyOrderElementsOf(methodsOf(DefaultManager.class));
    assertThat(places(HygieneRules.all(), OwnManager.class)).isEmpty();
  }

  @Test
  void aMessageNamesTheLineTheHarmAndTheFix() {
    assertThat(messages(noDefaultFieldManager(), DefaultManager.class))
        .allSatisfy(
            message ->
                assertThat(message)
                    .matches(
                        ".*removes the others' fields.*fieldManager.*\\(CallRulesTest.java:[1-9]\\d+\\)"));
  }

  private static List<String> methodsOf(Class<?> type) {
    return Stream.of(type.getDeclaredMethods())
        .filter(method -> !method.isSynthetic())
        .map(method -> type.getSimpleName() + "." + method.getName() + "()")
        .toList();
  }
}
