package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.hygiene.test.EnableControlPlane;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import org.junit.jupiter.api.Test;

/** An operator's test that has moved from fabric8's mock server to the real one. */
@EnableControlPlane(crds = "src/test/resources/site-crd.yaml")
class RealClientTest {
  KubernetesClient client;

  @Test
  void aMockedContextWithARealClientWritesTheChildren() {
    Site site =
        client
            .resource(client.getKubernetesSerialization().unmarshal(SiteScenario.SITE, Site.class))
            .create();
    Context<Site> context = mock();
    when(context.getPrimaryResource()).thenReturn(site);
    when(context.getClient()).thenReturn(client);

    new OneCallReconciler().reconcile(site, context);

    assertThat(client.configMaps().withName("pages").get().getData()).containsKey("index");
  }
}
