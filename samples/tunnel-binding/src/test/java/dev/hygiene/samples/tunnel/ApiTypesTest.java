package dev.hygiene.samples.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.hygiene.samples.tunnel.api.Tunnel;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import dev.hygiene.test.HygieneRules;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ApiTypesTest {
  private final KubernetesSerialization serialization = new KubernetesSerialization();

  @Test
  void theOperatorKeepsEveryRule() {
    HygieneRules.all().check(new ClassFileImporter().importPath("target/classes"));
  }

  @Test
  void theCommittedCrdsAreThoseOfTheClasses() throws IOException {
    assertThat(filesIn("deploy/crds"))
        .as("Copy target/crds to deploy/crds")
        .hasSize(2)
        .isEqualTo(filesIn("target/crds"));
    assertThat(filesIn("deploy/crds").toString()).doesNotContainIgnoringCase("unknown");
  }

  @Test
  void aDocumentOfANewerCrdIsReadAndWrittenAsItIs() {
    assertRoundTrip(
        TunnelBinding.class,
        """
        apiVersion: tunnels.hygiene.dev/v1alpha1
        kind: TunnelBinding
        metadata: {name: a}
        priority: 1
        subjects: [{name: a, weight: 0}, {name: b, spec: {noTlsVerify: false, retries: {}}}]
        tunnelRef: {kind: Tunnel, name: edge, zone: eu}
        """);
    assertRoundTrip(
        Tunnel.class,
        """
        apiVersion: tunnels.hygiene.dev/v1alpha1
        kind: Tunnel
        metadata: {name: a}
        priority: 1
        spec: {domain: example.com, address: example.net, zone: eu}
        """);
  }

  private void assertRoundTrip(Class<?> type, String yaml) {
    String written = serialization.asJson(serialization.unmarshal(yaml, type));
    assertThat(serialization.unmarshal(written, Object.class))
        .isEqualTo(serialization.unmarshal(yaml, Object.class));
  }

  private static Map<String, List<String>> filesIn(String folder) throws IOException {
    Map<String, List<String>> files = new TreeMap<>();
    try (var paths = Files.newDirectoryStream(Path.of(folder))) {
      for (Path path : paths) {
        files.put(path.getFileName().toString(), Files.readAllLines(path));
      }
    }
    return files;
  }
}
