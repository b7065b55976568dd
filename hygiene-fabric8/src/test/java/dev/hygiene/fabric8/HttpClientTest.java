package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Outcome;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import org.junit.jupiter.api.Test;

/** What differs between fabric8's HTTP clients. CI runs this on the JDK's and on Vert.x. */
class HttpClientTest extends WithOwner {
  @Test
  void theClientIsTheOneThatTheBuildChose() {
    assertThat(admin.getHttpClient().getClass().getSimpleName())
        .startsWith(System.getProperty("expected.http", "Jdk"));
  }

  @Test
  void fetchingASchemaLeavesTheConnectionOpenForTheNextRequest() {
    Config config = PLANE.config();
    config.setRequestRetryBackoffLimit(0);
    try (KubernetesClient once = new KubernetesClientBuilder().withConfig(config).build()) {
      for (int start = 0; start < 40; start++) {
        // A null may be the key of a list's item, which only the schema can tell.
        HasMetadata gadget = named("g" + start, a.gadget(API, "{ports: [{protocol: null}]}"));

        assertThat(Hygiene.create(once, MANAGER).apply(gadget).outcome())
            .isEqualTo(Outcome.CREATED);
      }
    }
  }
}
