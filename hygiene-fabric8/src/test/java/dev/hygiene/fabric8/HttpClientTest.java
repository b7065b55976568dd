package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Outcome;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import org.junit.jupiter.api.Test;

/**
 * Behaviour that differs between fabric8's HTTP clients. CI runs this on the JDK and Vert.x
 * clients.
 */
class HttpClientTest extends WithOwner {
  @Test
  void theTestsRunOnTheHttpClientThatTheBuildSelected() {
    assertThat(admin.getHttpClient().getClass().getSimpleName())
        .startsWith(System.getProperty("expected.http", "Jdk"));
  }

  @Test
  void fetchingASchemaLeavesTheConnectionOpenForTheNextRequest() {
    Config config = PLANE.config();
    config.setRequestRetryBackoffLimit(0);
    try (KubernetesClient withoutRetries =
        new KubernetesClientBuilder().withConfig(config).build()) {
      for (int start = 0; start < 40; start++) {
        // The null makes the library fetch the schema, since only the schema says whether that
        // field is a list item's key.
        HasMetadata gadget = named("g" + start, a.gadget(API, "{ports: [{protocol: null}]}"));

        assertThat(Hygiene.create(withoutRetries, MANAGER).apply(gadget).outcome())
            .isEqualTo(Outcome.CREATED);
      }
    }
  }
}
