package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.javaoperatorsdk.operator.Operator;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Checks that the JOSDK and fabric8 versions and the HTTP client on the class path are the ones
 * that the build selected.
 */
class VersionsTest {
  @Test
  void theTestsRunOnTheVersionsThatTheBuildNames() {
    assertThat(jarOf(Operator.class)).endsWith("-" + System.getProperty("expected.josdk") + ".jar");
    assertThat(List.of(jarOf(KubernetesClient.class), jarOf(Deployment.class)))
        .allMatch(jar -> jar.endsWith("-" + System.getProperty("expected.fabric8") + ".jar"));
    assertThat(jarOf(HttpClientUtils.getHttpClientFactory().getClass()))
        .contains("httpclient-" + System.getProperty("expected.http") + "/");
  }

  private static String jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().getPath();
  }
}
