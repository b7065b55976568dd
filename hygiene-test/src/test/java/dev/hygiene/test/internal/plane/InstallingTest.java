package dev.hygiene.test.internal.plane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.hygiene.test.internal.Wait;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Isolated("Counts the JVM's child processes")
class InstallingTest {
  @TempDir Path home;

  private final Map<String, String> environment = new HashMap<>();
  private final Properties system = new Properties();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> progress = new CopyOnWriteArrayList<>();
  private volatile String requiredLogin;
  private HttpServer server;
  private String host;
  private String checksum;

  @BeforeEach
  void serveAnArchive() throws Exception {
    byte[] archive =
        tar(
            "controller-tools/envtest/etcd",
            "controller-tools/envtest/kube-apiserver",
            "controller-tools/envtest/../../../escaped");
    checksum = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(archive));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/release/",
        exchange -> {
          exchange.getResponseHeaders().add("Location", "/storage");
          exchange.sendResponseHeaders(302, -1);
          exchange.close();
        });
    server.createContext(
        "/storage",
        exchange -> {
          if (requiredLogin != null
              && !requiredLogin.equals(
                  exchange.getRequestHeaders().getFirst("Proxy-Authorization"))) {
            exchange.getResponseHeaders().add("Proxy-Authenticate", "Basic realm=\"proxy\"");
            exchange.sendResponseHeaders(407, -1);
            exchange.close();
            return;
          }
          requests.add(exchange.getRequestURI().toString());
          exchange.sendResponseHeaders(200, archive.length);
          exchange.getResponseBody().write(archive);
          exchange.close();
        });
    server.start();
    host = address();
    environment.put("XDG_CACHE_HOME", home.resolve("cache").toString());
    environment.put("PATH", home.toString());
  }

  @AfterEach
  void stopServing() {
    server.stop(0);
  }

  @Test
  void concurrentCallersInstallTheArchiveOnce() throws IOException {
    var others =
        Stream.generate(() -> CompletableFuture.supplyAsync(this::locate)).limit(3).toList();
    Path bin = locate();

    assertThat(others).allSatisfy(other -> assertThat(other.join()).isEqualTo(bin));
    assertThat(requests).hasSize(1);
    assertThat(bin).isEqualTo(home.resolve("cache/operator-hygiene/envtest-v1/bin"));
    assertThat(bin.resolve("etcd")).isExecutable().hasContent("controller-tools/envtest/etcd");
    assertThat(progress).contains("Downloaded 100%");
    try (Stream<Path> files = Files.walk(home)) {
      assertThat(files)
          .noneMatch(file -> file.endsWith("escaped") || file.toString().endsWith(".gz"));
    }
  }

  @Test
  void aWrongChecksumInstallsNothingAndTheNextAttemptStartsAfresh() {
    String right = checksum;
    checksum = "00";
    assertThatThrownBy(this::locate).hasMessageContaining("checksum").hasMessageContaining(right);
    assertThat(home.resolve("cache/operator-hygiene/envtest-v1/bin")).isEmptyDirectory();

    checksum = right;
    assertThat(locate().resolve("kube-apiserver")).isExecutable();
  }

  @Test
  void aFailedDownloadSuggestsKubebuilderAssets() {
    server.removeContext("/storage");

    assertThatThrownBy(this::locate).hasMessageContaining("KUBEBUILDER_ASSETS");
  }

  @Test
  void kubebuilderAssetsTakesPrecedenceAndMustHoldBothBinaries() throws IOException {
    environment.put("KUBEBUILDER_ASSETS", home.toString());
    script("etcd", "");
    assertThatThrownBy(this::locate).hasMessageContaining("no executable kube-apiserver");

    script("kube-apiserver", "");
    assertThat(locate()).isEqualTo(home);
    assertThat(requests).isEmpty();
  }

  @Test
  void micromambaIsAskedForTheChosenVersionAndItsFailureIsShown() throws IOException {
    environment.put("HYGIENE_KUBERNETES_VERSION", "1.33.4");
    assertThatThrownBy(this::locate).hasMessageContaining("needs micromamba");

    script("micromamba", "echo \"cannot solve $*\"; exit 3");
    assertThatThrownBy(this::locate)
        .hasMessageContaining("micromamba exited with code 3")
        .hasMessageContaining("--channel=conda-forge kubernetes-server=1.33.4");

    environment.put("HYGIENE_KUBERNETES_VERSION", "../latest");
    assertThatThrownBy(this::locate).hasMessageContaining("Set it to a version such as");
  }

  @Test
  void whereCondaForgeHasNoPackageTheArchiveIsUsedAndMicromambaIsAskedOnce() throws IOException {
    script(
        "micromamba",
        "echo asked >>../../asked; echo 'Could not solve for environment specs'; exit 1");

    assertThat(locate().resolve("etcd")).isExecutable();
    assertThat(locate().resolve("etcd")).isExecutable();
    assertThat(home.resolve("asked")).hasContent("asked");

    environment.put("HYGIENE_KUBERNETES_VERSION", "1.99.0");
    assertThatThrownBy(this::locate).hasMessageContainingAll("not on conda-forge", "1.36.2");
  }

  @Test
  void aVersionThatHasAnArchiveNeedsNoMicromamba() {
    environment.put("HYGIENE_KUBERNETES_VERSION", "1.36.2");

    assertThat(locate().resolve("etcd")).isExecutable();
  }

  // The server also plays the proxy, which is sent whole addresses. The name is never looked up.
  @ParameterizedTest
  @ValueSource(strings = {"http_proxy", "HTTP_PROXY", "ALL_PROXY", "http.proxyHost"})
  void aDownloadGoesThroughTheProxyOfTheEnvironmentOrTheJvm(String setting) {
    host = "releases.invalid";
    environment.put("NO_PROXY", "other.invalid, eleases.invalid");
    if (setting.contains(".")) {
      system.put(setting, "127.0.0.1");
      system.put("http.proxyPort", String.valueOf(server.getAddress().getPort()));
    } else {
      environment.put(setting, address());
    }

    locate();

    assertThat(requests).containsExactly("http://releases.invalid/storage");
  }

  @Test
  void aDownloadFromLoopbackBypassesTheProxy() {
    environment.put("http_proxy", address());

    locate();

    assertThat(requests).containsExactly("/storage");
  }

  @Test
  void aProxyGetsTheLoginInItsAddressAndNoErrorShowsIt() {
    host = "releases.invalid";
    requiredLogin = "Basic " + Base64.getEncoder().encodeToString("me:hunter2@".getBytes(UTF_8));
    environment.put("http_proxy", address());
    assertThatThrownBy(this::locate).hasMessageContaining("the proxy wants a login");

    environment.put("http_proxy", "http://me:hunter2 @" + address());
    assertThatThrownBy(this::locate)
        .hasMessageContaining("http_proxy is not")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();

    environment.put("http_proxy", "http://me:hunter2%40@" + address());
    assertThat(locate().resolve("etcd")).isExecutable();
  }

  @Test
  void micromambaIsToldOfTheJvmsProxy() throws IOException {
    system.putAll(
        Map.of(
            "https.proxyHost",
            "proxy.invalid",
            "https.proxyPort",
            "3128",
            "http.nonProxyHosts",
            "*.corp|mirror"));
    script("micromamba", "echo \"$https_proxy $no_proxy\"; exit 1");

    assertThatThrownBy(this::locate)
        .hasMessageContaining("http://proxy.invalid:3128 127.0.0.1,localhost,.corp,mirror");
  }

  @Test
  void aProcessKeepsItsExceptionsFromTheProxyAndGainsLoopback() {
    var some =
        new HashMap<>(
            Map.of("HTTPS_PROXY", "proxy:1", "no_proxy", "a, localhost", "NO_PROXY", "b"));
    var all = new HashMap<>(Map.of("HTTPS_PROXY", "proxy:1", "NO_PROXY", "*"));

    Proxies.bypassLoopback(some);
    Proxies.bypassLoopback(all);

    String hosts = "127.0.0.1,localhost,a,b";
    assertThat(some)
        .isEqualTo(Map.of("HTTPS_PROXY", "proxy:1", "no_proxy", hosts, "NO_PROXY", hosts));
    assertThat(all).doesNotContainKey("HTTPS_PROXY");
  }

  @ParameterizedTest
  @CsvSource({
    "Linux,amd64,linux-amd64",
    "Linux,aarch64,linux-arm64",
    "Mac OS X,x86_64,darwin-amd64",
    "Mac OS X,aarch64,darwin-arm64"
  })
  void eachPlatformHasItsArchives(String os, String arch, String platform) {
    assertThat(Archive.byVersion(os, arch))
        .containsOnlyKeys("1.34.1", "1.35.0", "1.36.0", "1.36.2")
        .allSatisfy(
            (version, archive) -> {
              assertThat(archive.name()).isEqualTo("envtest-v" + version + "-" + platform);
              assertThat(archive.sha512()).hasSize(128);
            });
  }

  @Test
  void onWindowsTheErrorSuggestsWsl() {
    assertThatThrownBy(() -> Archive.byVersion("Windows 11", "amd64")).hasMessageContaining("WSL");
  }

  @Test
  void aFailedStartShowsTheEndOfTheLogAndLeavesNoProcess() throws IOException {
    script("etcd", "exec /bin/sleep 600");
    script("kube-apiserver", "echo 'unknown flag' >&2; exit 1");
    List<ProcessHandle> before = ProcessHandle.current().children().toList();

    assertThatThrownBy(() -> Servers.start(home))
        .hasMessageContaining("kube-apiserver exited with code 1")
        .hasMessageContaining("unknown flag");
    assertThat(ProcessHandle.current().children()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void aChildProcessEndsWhenItsJvmIsKilled() throws Exception {
    script("etcd", "while :; do echo alive; /bin/sleep 0.05; done");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process jvm =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                Parent.class.getName(),
                home.toString())
            .start();
    File log = home.resolve("etcd.log").toFile();
    try {
      await().atMost(Duration.ofMinutes(1)).until(() -> log.length() > 0);
      ProcessHandle program = jvm.children().findFirst().orElseThrow();

      jvm.destroyForcibly();

      // ProcessHandle reports a zombie process as alive, but without a command.
      await().atMost(Duration.ofMinutes(1)).until(() -> program.info().command().isEmpty());
    } finally {
      jvm.destroyForcibly();
    }
  }

  static final class Parent {
    public static void main(String[] args) throws IOException {
      ChildProcess program =
          ChildProcess.start(Path.of(args[0], "etcd"), List.of(), Map.of(), Path.of(args[0]));
      Wait.until(Duration.ofMinutes(5), program::hasEnded);
    }

    private Parent() {}
  }

  private Path locate() {
    URI url = URI.create("http://" + host + "/release/envtest-v1.tar.gz");
    Archive archive = new Archive(url, checksum);
    return new Binaries(
            environment, system, () -> Map.of("1.34.1", archive, "1.36.2", archive), progress::add)
        .folder();
  }

  private String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private void script(String name, String body) throws IOException {
    Files.writeString(home.resolve(name), "#!/bin/sh\n" + body + "\n").toFile().setExecutable(true);
  }

  private static byte[] tar(String... names) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
      for (String name : names) {
        var entry = new TarArchiveEntry(name);
        entry.setSize(name.length());
        tar.putArchiveEntry(entry);
        tar.write(name.getBytes(UTF_8));
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }
}
