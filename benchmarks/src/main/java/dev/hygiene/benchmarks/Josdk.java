package dev.hygiene.benchmarks;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.BaseConfigurationService;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DefaultContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.SSABasedGenericKubernetesResourceMatcher;
import org.jspecify.annotations.Nullable;

/** What a dependent resource of the Java Operator SDK does: match, and otherwise apply. */
final class Josdk {
  private final KubernetesClient client;
  private final Context<ConfigMap> context;

  /** Gives the matcher a real context. It never runs. */
  @ControllerConfiguration(name = Manifests.MANAGER)
  static final class Idle implements Reconciler<ConfigMap> {
    @Override
    public UpdateControl<ConfigMap> reconcile(ConfigMap primary, Context<ConfigMap> context) {
      return UpdateControl.noUpdate();
    }
  }

  Josdk(KubernetesClient client) {
    Idle reconciler = new Idle();
    var configuration = new BaseConfigurationService().getConfigurationFor(reconciler);
    this.client = client;
    this.context =
        new DefaultContext<>(
            null,
            new Controller<>(reconciler, configuration, client),
            new ConfigMap(),
            false,
            false);
  }

  boolean matches(HasMetadata desired, HasMetadata live) {
    return SSABasedGenericKubernetesResourceMatcher.getInstance().matches(live, desired, context);
  }

  void reconcile(HasMetadata desired, @Nullable HasMetadata live) {
    if (live == null || !matches(desired, live)) {
      client.resource(desired).fieldManager(Manifests.MANAGER).forceConflicts().serverSideApply();
    }
  }
}
