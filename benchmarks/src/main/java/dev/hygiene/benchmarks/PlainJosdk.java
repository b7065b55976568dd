package dev.hygiene.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.BaseConfigurationService;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DefaultContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.SSABasedGenericKubernetesResourceMatcher;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Does what a dependent resource of the Java Operator SDK (JOSDK) does: it runs the matcher, and
 * applies the object if that finds a difference.
 */
final class PlainJosdk {
  private final KubernetesClient client;
  private final Context<ConfigMap> context;

  /** The matcher needs a real context, and a context needs a reconciler. This one never runs. */
  @ControllerConfiguration(name = Manifests.MANAGER)
  static final class Idle implements Reconciler<ConfigMap> {
    @Override
    public UpdateControl<ConfigMap> reconcile(ConfigMap primary, Context<ConfigMap> context) {
      return UpdateControl.noUpdate();
    }
  }

  PlainJosdk(KubernetesClient client) {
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

  /** The SHA-256 by which a plain operator rolls its pods when their configuration changes. */
  static String checksum(ConfigMap config, Secret secret) {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
    for (Map<String, String> data : List.of(config.getData(), secret.getData())) {
      new TreeMap<>(data)
          .forEach(
              (key, value) -> {
                digest.update(key.getBytes(UTF_8));
                digest.update(value.getBytes(UTF_8));
              });
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  static void annotatePods(HasMetadata workload, String checksum) {
    requireNonNull(AppSize.podTemplate(workload))
        .getMetadata()
        .setAnnotations(Map.of("checksum/config", checksum));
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
