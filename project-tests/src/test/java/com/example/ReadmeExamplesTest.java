package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Runs the README's example. A project outside the reactor does so too, on the installed jars. */
class ReadmeExamplesTest {
  private static final String COMPLETE =
      """
      {"status": {"startTime": "2025-01-01T00:00:00Z", "completionTime": "2025-01-01T00:01:00Z", "succeeded": 1,
        "conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}}
      """;

  private final ControlPlane plane = ControlPlane.shared();
  private final KubernetesClient admin = plane.client();
  private final String namespace = plane.newNamespace();

  @Test
  void theServersComeAfterTheMigrationAndAnIdlePassWritesNothing() {
    plane.installCrds(Path.of("deploy/wiki-crd.yaml"));
    Wiki written = new Wiki();
    written.setMetadata(new ObjectMetaBuilder().withNamespace(namespace).withName("docs").build());
    written.setSpec(new Wiki.Spec("wiki:1", "docs.example.com", "tls"));
    var wiki = admin.resource(admin.resource(written).create());
    var servers = admin.resource(Parts.servers(written));
    RequestLog log = new RequestLog();

    try (KubernetesClient client = plane.newClient(log)) {
      WikiController controller = new WikiController(client);
      controller.reconcile(wiki.get());
      assertThat(servers.get()).isNull();
      assertThat(wiki.get().getStatus().conditions())
          .extracting(Condition::getReason)
          .containsExactly("Progressing");

      admin
          .resource(Parts.migration(written))
          .subresource("status")
          .patch(PatchContext.of(PatchType.JSON_MERGE), COMPLETE);
      controller.reconcile(wiki.get());
      assertThat(servers.get()).isNotNull();

      log.clear();
      new WikiController(client).reconcile(wiki.get());
      assertThat(log.writes()).isEmpty();
    }
  }
}
