package dev.hygiene.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.UUID;

/**
 * A tool that applies manifests. The tool itself is not run: it is simulated with its field
 * manager, its kind of request, and its stamps, which are the labels and annotations that it adds
 * for its own bookkeeping. Each sync simulates a new commit that leaves the manifests unchanged.
 */
public enum GitOpsTool {
  /**
   * Flux 1, retired in 2022: client-side apply, with a garbage-collection mark and the manifest's
   * checksum.
   */
  FLUX_1("kubectl-client-side-apply", Method.CLIENT_SIDE) {
    @Override
    void stamp(Sync sync) {
      sync.label("fluxcd.io/sync-gc-mark", "sha256." + digest(sync.identity()));
      sync.annotation("fluxcd.io/sync-checksum", digest(sync.manifestText()));
    }
  },

  /**
   * Flux 2 as it is today: forced server-side apply, which first takes over what kubectl owns. Its
   * labels stay the same from commit to commit.
   */
  FLUX_2("kustomize-controller", Method.SERVER_SIDE) {
    @Override
    void stamp(Sync sync) {
      sync.label("kustomize.toolkit.fluxcd.io/name", RELEASE_NAME);
      sync.label("kustomize.toolkit.fluxcd.io/namespace", "flux-system");
    }
  },

  /**
   * Argo CD 3 with self-healing: client-side apply with a tracking id, whenever it finds an object
   * out of sync. Fields that others have added do not make it so, even within a list.
   */
  ARGO_CD("argocd-controller", Method.CLIENT_SIDE) {
    @Override
    void stamp(Sync sync) {
      sync.annotation("argocd.argoproj.io/tracking-id", RELEASE_NAME + ":" + sync.identity());
    }
  },

  /**
   * Helm 3: patches what differs from the previous release, so it does not undo drift in a custom
   * resource. Each sync is a new version of a chart that has the usual {@code helm.sh/chart} label.
   */
  HELM("helm", Method.HELM_RELEASE) {
    @Override
    void stamp(Sync sync) {
      sync.label("app.kubernetes.io/managed-by", "Helm");
      sync.label("helm.sh/chart", RELEASE_NAME + "-1.0." + sync.commit());
      sync.annotation("meta.helm.sh/release-name", RELEASE_NAME);
      sync.annotation("meta.helm.sh/release-namespace", sync.namespace());
    }
  },

  /** Client-side {@code kubectl apply}, whose only stamp is the last applied configuration. */
  KUBECTL("kubectl-client-side-apply", Method.CLIENT_SIDE) {
    @Override
    void stamp(Sync sync) {}
  },

  /**
   * Helm 4: the stamps of {@link #HELM} by server-side apply, as with {@code --force-conflicts}.
   */
  HELM_4("helm", Method.SERVER_SIDE) {
    @Override
    void stamp(Sync sync) {
      HELM.stamp(sync);
    }
  },

  /**
   * Flux 2 until June 2021, before kustomize-controller 0.13: client-side apply, with a checksum
   * label that changes with every commit.
   */
  FLUX_2_EARLY("kustomize-controller", Method.CLIENT_SIDE) {
    @Override
    void stamp(Sync sync) {
      FLUX_2.stamp(sync);
      sync.label("kustomize.toolkit.fluxcd.io/checksum", digest("commit " + sync.commit()));
    }
  };

  private static final String RELEASE_NAME = "apps";

  /** How a tool applies, which decides where it looks up the fields that it must now remove. */
  enum Method {
    /** Server-side apply: the server finds them in {@code managedFields}. */
    SERVER_SIDE,

    /** Client-side apply: they are in the last-applied-configuration annotation. */
    CLIENT_SIDE,

    /** Helm 3: they are in the manifest of the previous release. */
    HELM_RELEASE
  }

  /**
   * One object that is about to be applied, and the values from which tools derive their stamps.
   *
   * @param identity the object's group, kind, namespace and name, as in Argo CD's tracking id
   * @param commit a number that rises with each sync
   */
  record Sync(
      Map<String, Object> object,
      String identity,
      String manifestText,
      String namespace,
      int commit) {
    void label(String key, String value) {
      Trees.open(object, "metadata", "labels").put(key, value);
    }

    void annotation(String key, String value) {
      Trees.open(object, "metadata", "annotations").put(key, value);
    }
  }

  final String manager;
  final Method method;

  GitOpsTool(String manager, Method method) {
    this.manager = manager;
    this.method = method;
  }

  abstract void stamp(Sync sync);

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
  }
}
